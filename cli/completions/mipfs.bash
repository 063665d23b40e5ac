# shellcheck shell=bash
# Bash completion for mipfs.

# Adds those words of the list that start with what has been typed.
_mipfs_offer() {
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -P "${3:-}" -W "$1" -- "$2")
}

_mipfs() {
  local program=$1 word=$2 previous=$3 flags
  local commands="mount unmount list info extract check games"
  local settings="cache_size= threads= index_dir= dx10 tiers=best flip no_checksums"
  COMPREPLY=()

  case ${COMP_WORDS[1]} in
    unmount) flags="--lazy" ;;
    list | check) flags="--options --json" ;;
    info) flags="--options" ;;
    extract) flags="--options --view --overwrite" ;;
    games) flags="" ;;
    *) flags="--options --foreground" ;;
  esac
  [ "$COMP_CWORD" -gt 1 ] || flags="--version"

  if [[ $previous == --view ]]; then
    _mipfs_offer "dds mips png exr thumbs" "$word"
  elif [[ $previous == -o || $previous == --options ]]; then
    _mipfs_offer "$settings" "${word##*,}" "${word%"${word##*,}"}"
    compopt -o nospace 2>/dev/null
  elif [[ $word == -* ]]; then
    _mipfs_offer "--help $flags" "$word"
  else
    [ "$COMP_CWORD" -gt 1 ] || _mipfs_offer "$commands" "$word"
    if [[ $COMP_CWORD -eq 1 || $previous =~ ^(mount|list|info|extract|check)$ ]]; then
      _mipfs_offer "$("$program" games 2>/dev/null | tail -n +2 | cut -f1)" "$word"
    fi
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
  fi
}

complete -o default -F _mipfs mipfs
