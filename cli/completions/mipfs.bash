# shellcheck shell=bash
# Bash completion for mipfs.

# Adds those words of the list that start with what has been typed.
_mipfs_offer() {
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -P "${3:-}" -W "$1" -- "$2")
}

_mipfs() {
  local program=$1 word=$2 previous flags
  local commands="mount unmount list info extract check games"
  local settings="cache_size= threads= index_dir= dx10 tiers=best flip no_checksums"
  COMPREPLY=()

  # Bash splits a word at each "=", and replaces only what follows the last.
  local first=$COMP_CWORD whole=${COMP_WORDS[COMP_CWORD]}
  while [[ $first -gt 1 && (${COMP_WORDS[first]} == = || ${COMP_WORDS[first - 1]} == =) ]]; do
    first=$((first - 1))
    whole=${COMP_WORDS[first]}$whole
  done
  previous=${COMP_WORDS[first - 1]}

  case ${COMP_WORDS[1]} in
    unmount) flags="--lazy" ;;
    list | check) flags="--options --json" ;;
    info) flags="--options" ;;
    extract) flags="--options --view --overwrite" ;;
    games) flags="" ;;
    *) flags="--options --foreground" ;;
  esac
  [ "$COMP_CWORD" -gt 1 ] || flags="--version"

  if [[ $previous == --view || $whole == --view=* ]]; then
    _mipfs_offer "dds mips png exr thumbs" "${whole#--view=}"
  elif [[ $previous == -o || $previous == --options ]]; then
    _mipfs_offer "$settings" "${whole##*,}" "${whole%"${whole##*,}"}"
    COMPREPLY=("${COMPREPLY[@]#"${whole%"${whole##*=}"}"}")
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
