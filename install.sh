#!/usr/bin/env bash
# Installs, upgrades or removes Jarvis for the current user. See docs/install.md.
set -euo pipefail
if [[ $(uname -s 2>/dev/null) == Darwin ]]; then
  echo "Jarvis runs on Linux only, so on a Mac he needs Asahi Linux or a virtual machine." >&2
  exit 1
fi
cd "$(dirname "$(readlink -f "$0")")"
source scripts/environment.sh
source scripts/packages.sh

app=${XDG_DATA_HOME:-$HOME/.local/share}/jarvis/app
jarvis=$HOME/.local/bin/jarvis
units=${XDG_CONFIG_HOME:-$HOME/.config}/systemd/user
autostart=${XDG_CONFIG_HOME:-$HOME/.config}/autostart/jarvis-fish.desktop
fish=ask
is_small=false
language=
left_out=()

usage() {
  cat <<END
Usage: ./install.sh [--fish | --no-fish] [--small] | --uninstall

Installs Jarvis for the current user, or upgrades him. PYTHON=/path/to/python picks the interpreter.

  --fish, --no-fish  with or without the desktop fish, and no question about it
  --small            without Parakeet, the recognizer that is a 2.5 GB download
  --uninstall        remove the program, and keep his memory, settings and models
END
}

step() { printf '\n== %s\n' "$*"; }

has_systemd() { systemctl --user show-environment >/dev/null 2>&1; }

has_desktop() { [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; }

owns_command() { [[ $(readlink "$jarvis") == "$app/"* ]]; }

# Proposes the session's, unless he has a soul already.
choose_language() {
  local locale=${LC_ALL:-${LC_MESSAGES:-${LANG:-}}} config=${XDG_CONFIG_HOME:-$HOME/.config}/jarvis
  if [[ -n ${JARVIS_HOME:-} ]]; then config=$JARVIS_HOME/config; fi
  [[ ! -e $config/SOUL.md && $locale =~ ^([a-z]{2})_ && $locale != en_* ]] && is_interactive || return 0
  local proposed=${locale:0:2}
  until [[ $language =~ ^[a-z]{2}([,\ ]+[a-z]{2}){0,3}$ ]]; do
    read -r -p "His language, as a code, or several such as \"$proposed, en\" [$proposed]: " language || language=
    language=${language:-$proposed}
  done
}

# An upgrade keeps the choice that was made before.
choose_fish() {
  [[ $fish == ask ]] || return 0
  if has_file "$app/current/lib/*/site-packages/PySide6"; then
    fish=yes
  elif $is_first && has_desktop && agrees "Add the fish, his face on your desktop?"; then
    fish=yes
  else
    fish=no
  fi
}

get_system_packages() {
  local missing
  mapfile -t missing < <(missing_for_sound && if [[ $fish == yes ]]; then missing_for_fish; fi)
  ((${#missing[@]})) || return 0
  step "System packages"
  install_packages "${missing[@]}" || echo "Going on without them."
}

# A rolling system may be ahead of the wheels, and an old one behind the code. Then uv fetches a Python for him alone.
choose_python() {
  local uv=uv
  if [[ -n ${PYTHON:-} ]] || (find_python) >/dev/null 2>&1; then
    python=$(find_python)
    return
  fi
  step "$(python_problem): fetching Python ${pythons[0]}"
  (umask 077 && mkdir -p "$app")
  if ! has_uv && python3 -m venv "$app/uv" && "$app/uv/bin/python" -m pip install --quiet uv; then uv=$app/uv/bin/uv; fi
  UV_SYSTEM_CERTS=1 "$uv" python install --install-dir "$app/python" --no-bin "${pythons[0]}" || true
  rm -rf "$app/uv"
  python=$(find_python)
}

# All at once if that works. Or else one by one, since he is of use without any of them.
install_with_extras() {
  local extra extras=calendar,home,mcp,web,wyoming
  [[ $fish == no ]] || extras+=,fish
  if try_installing "$staging" ".[$extras]" 2>/dev/null; then return; fi
  install_into "$staging" .
  for extra in ${extras//,/ }; do
    try_installing "$staging" ".[$extra]" && continue
    left_out+=("The $extra extra is left out: $cause.")
    [[ $extra != fish ]] || fish=failed
  done
}

# An environment can't be moved, so each is built under a name of its own, and a link says which one counts.
build() {
  step "Python $(python_version "$python") and its packages (this may take a few minutes)"
  staging=$(mktemp -d "$app/environment-XXXXXX")
  trap 'rm -rf "$staging"; echo "The install did not finish. Any earlier one is untouched." >&2' EXIT
  make_environment "$python" "$staging"
  install_with_extras
  step "Models"
  "$staging/bin/jarvis" setup --small ${language:+--language "$language"}
  step "Self-check"
  "$staging/bin/jarvis" doctor exchange
}

# The environment before this one stays until the next install, since a daemon may still be running from it.
swap_in() {
  local previous folder
  previous=$(readlink "$app/current" || true)
  ln -sfn "$staging" "$app/next"
  trap - EXIT
  mv -fT "$app/next" "$app/current"
  mkdir -p "$(dirname "$jarvis")"
  ln -sfn "$app/current/bin/jarvis" "$jarvis"
  for folder in "$app"/environment-*; do
    [[ $folder == "$staging" || $folder == "$previous" ]] || rm -rf "$folder"
  done
}

# A service never sees the shell's exports, and must still find the same folders.
folders_for_service() {
  local name value
  for name in JARVIS_HOME JARVIS_MODELS XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CACHE_HOME; do
    [[ -n ${!name:-} ]] || continue
    value=${!name//\\/\\\\}
    printf '%s="%s"\n' $name "${value//\"/\\\"}"
  done
}

start_service() {
  step "Service"
  mkdir -p "$units"
  cp systemd/* "$units/"
  folders_for_service >"$units/jarvis.env"
  systemctl --user daemon-reload && systemctl --user enable jarvis.service && systemctl --user restart jarvis.service
}

start_fish_at_login() {
  mkdir -p "$(dirname "$autostart")"
  printf '[Desktop Entry]\nType=Application\nName=Jarvis\nComment=The fish\nExec="%s" fish\n' "$jarvis" >"$autostart"
  if has_desktop; then setsid --fork "$jarvis" fish </dev/null >/dev/null 2>&1 9>&-; fi
}

offer_brain() {
  local answer
  read -r -p "Give him a brain now? [Claude/local/gemini/openai/openrouter/none] " answer || return 0
  case ${answer,,} in
    "" | c* | y*) "$jarvis" key ;;
    l*) "$jarvis" brain ;;
    n*) ;;
    *) "$jarvis" brain "${answer,,}" ;;
  esac
}

offer_player() {
  if ! has mpv && agrees "Add mpv, so that he can play music, the radio and podcasts?"; then
    install_packages mpv mpv-mpris || echo "Going on without it."
  fi
}

welcome() {
  if $is_first && is_interactive; then offer_brain || true; fi
  if is_interactive; then offer_player; fi
  step "This machine"
  "$jarvis" doctor microphone speaker brain || true
  step "Jarvis is installed"
  [[ :$PATH: == *":$(dirname "$jarvis"):"* ]] ||
    echo "Put the command on your PATH, here and in your shell's profile: export PATH=\"\$HOME/.local/bin:\$PATH\""
  printf '%s\n' "${left_out[@]}" "$how_he_runs"
  echo 'Say "hey Jarvis", or type: jarvis ask "what time is it". If anything is amiss: jarvis doctor'
  if [[ $fish == no ]] && has_desktop; then echo "For his face on your desktop: ./install.sh --fish"; fi
  if has macarchy-touchbar || has macarchy-dfr; then echo "For his button on the Touch Bar: jarvis touchbar"; fi
  if is_interactive && "$jarvis" doctor microphone speaker >/dev/null 2>&1; then "$jarvis" doctor --talk || true; fi
}

# Last, since it is long and he works without it. A running daemon takes it up by itself.
fetch_parakeet() {
  step "Better hearing (he works meanwhile; after Ctrl-C, jarvis setup goes on from there)"
  "$jarvis" setup || echo "He hears with Whisper. To try again: jarvis setup"
}

install() {
  if [[ -e $jarvis || -L $jarvis ]] && ! owns_command; then
    fail "$jarvis was not put there by this script: remove or rename it, then run ./install.sh again."
  fi
  choose_python
  (umask 077 && mkdir -p "$app")
  exec 9>"$app/lock"
  flock --nonblock 9 || fail "Another install is running: wait for it to end."
  if [[ -L $app/current ]]; then is_first=false; else is_first=true; fi
  choose_language
  choose_fish
  get_system_packages
  build
  swap_in
  if ! has_systemd; then
    how_he_runs="There is no systemd user session here, so start him yourself, or start him again: jarvis run"
  elif start_service; then
    how_he_runs="He runs as a service, now and at every login."
  else
    how_he_runs="The service did not start. To see why: journalctl --user -u jarvis"
  fi
  if [[ $fish == yes ]]; then start_fish_at_login; else rm -f "$autostart"; fi
  welcome
  $is_small || fetch_parakeet
}

uninstall() {
  local unit
  if has_systemd && [[ -e $units/jarvis.service ]]; then systemctl --user disable --now jarvis.service || true; fi
  for unit in systemd/*; do rm -f "$units/${unit#systemd/}"; done
  rm -f "$units/jarvis.env" "$units/default.target.wants/jarvis.service" "$autostart"
  if has_systemd; then systemctl --user daemon-reload; fi
  if owns_command; then
    "$jarvis" touchbar --remove >/dev/null || true
    rm "$jarvis"
  fi
  rm -rf "$app"
  echo "Jarvis is removed. His memory, settings, models and exchange box are kept: docs/install.md says where."
}

action=install
for option; do
  case $option in
    --fish) fish=yes ;;
    --no-fish) fish=no ;;
    --small) is_small=true ;;
    --uninstall) action=uninstall ;;
    -h | --help) action=usage ;;
    *) fail "There is no option $option: see ./install.sh --help." ;;
  esac
done
$action
