#compdef mipfs

_mipfs_sources() {
  local -a games=(${(f)"$(_call_program games mipfs games 2>/dev/null | tail -n +2 | cut -f1)"})
  _alternative 'games:Steam game:compadd -a games' 'files:source:_files'
}

_mipfs_settings() {
  _values -s , setting \
    'cache_size[memory for decoded entries]:size:' \
    'threads[threads for scanning and for reading]:count:' \
    'index_dir[where the index is saved]:folder:_files -/' \
    'dx10[the DX10 header on every DDS file]' \
    'tiers[quality tiers of Forza textures]:tiers:(best all)' \
    'flip[PNG, EXR and thumbnails upside down]' \
    'no_checksums[accept archives with wrong checksums]'
}

_mipfs() {
  local -a commands=(
    'mount:mount a source'
    'unmount:unmount, also after a crash'
    'list:print the catalog'
    'info:print all that is known of one texture'
    'extract:write the files to a folder'
    'check:read every byte and sum up'
    'games:list the supported Steam games'
  )
  local -a common=('(- *)'{-h,--help}'[print help]')
  local -a with_source=($common '*'{-o,--options}'[settings]: :_mipfs_settings' '1: :_mipfs_sources')

  if (( CURRENT == 2 )); then
    _arguments $common '(- *)'{-V,--version}'[print the version]' '1: :_mipfs_sources'
    _describe command commands
    return
  fi

  local command=mount
  if (( ${commands[(I)${(b)words[2]}:*]} )); then
    command=$words[2]
    shift words
    (( CURRENT-- ))
  fi
  case $command in
    (mount) _arguments $with_source {-f,--foreground}'[stay in the foreground]' '2:mount point:_files -/' ;;
    (unmount) _arguments $common {-z,--lazy}'[detach even if files are open]' '1:mount point:_files -/' ;;
    (list) _arguments $with_source '--json[print JSON]' '2:pattern:' ;;
    (info) _arguments $with_source '2:texture:' ;;
    (extract) _arguments $with_source '--view=[what to write]:view:(dds mips png exr thumbs)' \
                '--overwrite[replace files that differ]' '2:folder:_files -/' '3:pattern:' ;;
    (check) _arguments $with_source '--json[print JSON]' ;;
    (games) _arguments $common ;;
  esac
}

_mipfs "$@"
