# shellcheck shell=bash
# Making a Python environment at the locked versions. Sourced, in the checkout, by install.sh and each `run`.

fail() {
  echo "$*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

is_interactive() { [[ -t 0 && -t 1 ]]; }

# Asks a question whose default is yes. With nobody to ask, the answer is no.
agrees() {
  local answer
  is_interactive && read -r -p "$1 [Y/n] " answer && [[ $answer != [nN]* ]]
}

package_manager() {
  local manager
  for manager in apt-get dnf pacman zypper; do
    if has $manager; then echo $manager && return; fi
  done
}

# Installs system packages, asking first unless root. Where it can't, it prints the command and fails.
install_packages() {
  local command as_root=()
  case $(package_manager) in
    apt-get) command=(apt-get install --yes --no-install-recommends --no-remove --no-upgrade) ;;
    dnf) command=(dnf install --assumeyes) ;;
    pacman) command=(pacman --sync --needed --noconfirm) ;;
    zypper) command=(zypper --non-interactive install) ;;
    *) echo "Install these with your system's package manager: $*" >&2 && return 1 ;;
  esac
  [[ $(id -u) == 0 ]] || as_root=(sudo)
  if [[ $(id -u) == 0 ]] || { has sudo && agrees "Run \`sudo ${command[*]} $*\`?"; }; then
    if [[ ${command[0]} == apt-get ]]; then "${as_root[@]}" apt-get update -qq || true; fi
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive "${command[@]}" "$@" && return
  fi
  echo "Some system packages are missing. As root, run: ${command[*]} $*" >&2
  return 1
}

# The Pythons for which every locked package has a wheel, newest first. tests/install/test_lock.py checks each.
pythons=(3.14 3.13 3.12 3.11)

# Prints the real path of that Python, if it is one of those.
usable_python() {
  "$1" -c 'import os, sys
if "%d.%d" % sys.version_info[:2] not in sys.argv[1:]: sys.exit(1)
print(os.path.realpath(sys._base_executable))' "${pythons[@]}" 2>/dev/null
}

# Prints the path of $PYTHON, or else of the first Python that will do: on the PATH, from pyenv or from uv.
find_python() {
  local name candidates=(python3 "${pythons[@]/#/python}" "${PYENV_ROOT:-$HOME/.pyenv}"/versions/3.*/bin/python3
    "${XDG_DATA_HOME:-$HOME/.local/share}"/{jarvis/app,uv}/python/*/bin/python3)
  [[ -z ${PYTHON:-} ]] || candidates=("$PYTHON")
  for name in "${candidates[@]}"; do
    usable_python "$name" && return
  done
  fail "$(python_problem): install one, or name one with PYTHON=/path/to/python."
}

python_problem() {
  local name=${PYTHON:-python3} version
  version=$(python_version "$name" 2>/dev/null) || version=missing
  echo "Jarvis needs Python ${pythons[-1]} or later, up to ${pythons[0]}, the last that his packages are built for, and $name is $version"
}

python_version() { "$1" -c 'import sys; print(*sys.version_info[:2], sep=".")'; }

# uv is ten times quicker than pip, so it is used where it happens to be installed.
has_uv() { uv --version >/dev/null 2>&1; }

# make_environment PYTHON FOLDER
make_environment() {
  if has_uv; then
    uv venv --quiet --python "$1" "$2"
    return
  fi
  if ! "$1" -c 'import ensurepip' 2>/dev/null; then # Debian and Ubuntu ship it apart.
    install_packages "python$(python_version "$1")-venv" || fail "$1 can't make an environment without that package."
  fi
  "$1" -m venv "$2"
}

# try_installing FOLDER REQUIREMENT... A failure leaves its reason in $cause.
try_installing() {
  local complaint python=$1/bin/python
  shift
  complaint=$(if has_uv; then
    UV_SYSTEM_CERTS=1 uv pip install --quiet --python "$python" --compile-bytecode --constraint constraints.txt "$@"
  else
    "$python" -m pip install --quiet --disable-pip-version-check --no-user --constraint constraints.txt "$@"
  fi 2>&1) && return
  case ${complaint,,} in
    *"no space left"* | *"quota exceeded"*) cause="the disk is full, so free some space" ;;
    *certificate*) cause="the package index's certificate is not trusted, so check the proxy and the clock" ;;
    *"failed to fetch"* | *"failed to download"* | *"connection broken"* | *"timed out"*)
      cause="the package index can't be reached, so check the network" ;;
    *wheel* | *"no matching distribution"* | *resolutionimpossible*)
      cause="a package has no build for this machine ($(platform "$python")), and needs a newer system or another Python" ;;
    *) cause="the installer's own words above say why" ;;
  esac
  echo "$complaint" >&2
  return 1
}

platform() { "$1" -c 'import platform as p; print(p.machine(), " ".join(p.libc_ver()), "Python " + p.python_version(), sep=", ")'; }

# install_into FOLDER REQUIREMENT...
install_into() { try_installing "$@" || fail "Could not install the Python packages: $cause."; }

# Sets $environment to the checkout's own one, holding every extra and the named dependency groups.
developer_environment() {
  local python stamp group requirements
  python=$(find_python) || exit
  environment=$PWD/.venv-tests-$(python_version "$python")
  # One that uv made has no pip, so it is made again when uv has gone.
  stamp=$environment/made-$({ echo "$python $PWD $(has_uv && echo uv)" && cat pyproject.toml constraints.txt; } | cksum | cut -d' ' -f1)
  if [[ ! -e $stamp ]] || ! "$environment/bin/python" -c '' 2>/dev/null; then
    echo "Making $environment"
    rm -rf "$environment"
    make_environment "$python" "$environment"
    install_into "$environment" --editable '.[calendar,fish,home,mcp,web,wyoming]'
    touch "$stamp"
  fi
  for group; do
    [[ ! -e $stamp-$group ]] || continue
    mapfile -t requirements < <("$python" -c 'import sys, tomllib
print(*tomllib.load(sys.stdin.buffer)["dependency-groups"][sys.argv[1]], sep="\n")' "$group" <pyproject.toml)
    install_into "$environment" "${requirements[@]}"
    touch "$stamp-$group"
  done
}

# Some mirrors of the model hub lack Smart Turn, so the tests take the same file from its makers' package.
developer_smart_turn() {
  local file package=$environment/pipecat
  file=$("$environment/bin/python" -c 'from jarvis.core import home, models
print(models.smart_turn_file(home.Home.find()))')
  [[ ! -s $file ]] || return 0
  install_into "$environment" --no-deps --target "$package" pipecat-ai==1.15.0
  mkdir -p "${file%/*}"
  mv "$package/pipecat/audio/turn/smart_turn/data/${file##*/}" "$file"
  rm -r "$package"
}

# The default models, whatever the settings of whoever runs this, a second voice to speak to him in, and the
# multilingual embedding model.
developer_models() {
  developer_smart_turn
  mkdir -p "$environment/user/config"
  echo "- voice: en_US-ljspeech-medium" >"$environment/user/config/SOUL.md"
  # By name, so that a failed download is an error, and the real tests never fall back to Whisper unseen.
  printf '[stt]\nmodel = "parakeet"\n' >"$environment/user/config/config.toml"
  JARVIS_HOME=$environment/home "$environment/bin/jarvis" setup >/dev/null
  JARVIS_HOME=$environment/user "$environment/bin/jarvis" setup >/dev/null
  # Not through a French soul, whose setup would need a French voice too.
  JARVIS_HOME=$environment/user "$environment/bin/python" -c 'from jarvis.core.home import Home
from jarvis.install.models import embedding
if not (model := embedding(Home.find(), "fr")).is_there():
    model.install()'
}
