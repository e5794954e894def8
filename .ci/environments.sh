# What the scripts that make environments share. They are run from the project's folder, after `make .venv/.dev`.
project=$PWD
uv=$project/.venv/bin/uv
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset PYTHONPATH PYTHONDONTWRITEBYTECODE

# new_environment FOLDER VERSION: with that Python from the PATH, or else from micromamba.
new_environment() {
  local python=python$2 fetched=$project/build/python$2
  if ! "$python" -V >/dev/null 2>&1; then
    python=$fetched/bin/python
    if [ ! -x "$python" ]; then
      command -v micromamba >/dev/null || { echo "This needs python$2 on the PATH, or micromamba." >&2; return 1; }
      micromamba create --quiet --yes --prefix "$fetched" --override-channels --channel conda-forge "python=$2"
    fi
  fi
  "$uv" venv --quiet --python "$python" "$1"
}

# install_into FOLDER REQUIREMENT...
install_into() {
  "$uv" pip install --quiet --python "$1" "${@:2}"
}
