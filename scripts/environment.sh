# Sourced by the other scripts. `prepare [EXTRAS]` brings .venv up to the pinned versions and puts it on PATH.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv="$root/.venv"

find_python() {
  local name
  for name in python3 python3.14 python3.13 python3.12 python3.11 python; do
    # From /, as here pyenv would insist on the version in .python-version.
    (cd / && "$name" -c 'import sys; print(sys.executable) if (3, 11) <= sys.version_info < (3, 15) else sys.exit(1)') \
      2>/dev/null && return
  done
  echo "Greenroom needs Python 3.11 to 3.14, and found none on PATH." >&2
  return 1
}

prepare() {
  local extras=${1:-} python wanted
  local stamp="$venv/installed-${extras:-core}"
  wanted="$root $(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)"
  if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
    echo "Installing Greenroom's packages in $venv" >&2
    python=$(find_python)
    (
      cd "$root"
      if command -v uv >/dev/null; then
        [ -x .venv/bin/python ] || uv venv --quiet --python "$python" .venv
        uv pip install --quiet --python .venv/bin/python -c constraints.txt -e ".${extras:+[$extras]}"
      else
        .venv/bin/python -m pip --version >/dev/null 2>&1 || "$python" -m venv .venv
        # uv is one of the development packages, and much faster. It ignores pip's settings, so pip is the fallback.
        if [[ $extras != *dev* ]] || ! .venv/bin/python -m pip install --quiet -c constraints.txt uv ||
          ! .venv/bin/uv pip install --quiet --python .venv/bin/python -c constraints.txt -e ".[$extras]"; then
          .venv/bin/python -m pip install --quiet -c constraints.txt -e ".${extras:+[$extras]}"
        fi
      fi
    ) >&2
    echo "$wanted" >"$stamp"
  fi
  export PATH="$venv/bin:$PATH"
}

# `system_packages NAME...` installs the missing Debian packages as root, and otherwise names them.
system_packages() {
  local name missing=()
  [ "$(uname)" = Linux ] || return 0
  if ! command -v dpkg-query >/dev/null; then
    echo "Graphics need this system's equivalents of Debian's: $*" >&2
    return 0
  fi
  for name in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$name" 2>/dev/null | sort | head -n 1)" = installed ] || missing+=("$name")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if [ "$(id -u)" = 0 ]; then
    echo "Installing ${missing[*]}" >&2
    apt-get update -qq >&2
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
  else
    echo "Some system packages are missing. Install them with: sudo apt-get install ${missing[*]}" >&2
  fi
}

test_packages() {
  system_packages libegl1 libgl1 libgl1-mesa-dri xvfb xauth xdotool git libfribidi0 fonts-noto-color-emoji chromium postgresql \
    systemd nginx openssl chromium-headless-shell firefox-esr iproute2 libsm6 libxfixes3 libxi6 libxkbcommon0 libxrender1
}

# It has an environment of its own, because it needs an older NumPy. It is made only for Python 3.11.
install_blender() {
  local folder="$venv/blender" wanted="bpy==4.5.18"
  [ "$(cat "$folder/installed" 2>/dev/null)" != "$wanted" ] || return 0
  echo "Installing Blender in $folder" >&2
  python -m venv "$folder"
  # From /, where our own pins do not apply.
  (cd / && { uv pip install --quiet --python "$folder/bin/python" "$wanted" || "$folder/bin/pip" install --quiet "$wanted"; })
  echo "$wanted" >"$folder/installed"
}
