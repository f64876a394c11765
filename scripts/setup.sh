# Sourced by scripts/demo and scripts/test, from the root of the checkout.

# Runs a command as root, and says so first where that takes sudo.
as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  else
    echo "Using sudo to run: $*" >&2
    sudo "$@"
  fi
}

# Installs those of the named Debian packages that are missing.
need_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. Going on as if these were installed: $*" >&2
    return
  fi
  local missing=() package
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}" >&2
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Ubuntu from 23.10 lets a program make user namespaces only if an AppArmor profile allows it.
allow_bubblewrap() {
  [ "$(cat /proc/sys/kernel/apparmor_restrict_unprivileged_userns 2>/dev/null)" = 1 ] || return 0
  bwrap --unshare-all --ro-bind / / true 2>/dev/null && return
  echo "Adding an AppArmor profile that lets bubblewrap make user namespaces" >&2
  printf 'abi <abi/4.0>,\nprofile hmm-bwrap /usr/bin/bwrap flags=(unconfined) {\n  userns,\n}\n' |
    as_root tee /etc/apparmor.d/hmm-bwrap >/dev/null
  as_root apparmor_parser -r /etc/apparmor.d/hmm-bwrap
}

# Installs the sandbox, any further packages named, and the locked npm dependencies; then builds.
set_up() {
  if ! node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)'; then
    echo "hmm needs Node 20 or later: see https://nodejs.org/en/download" >&2
    exit 2
  fi
  need_packages bubblewrap python3 "$@"
  allow_bubblewrap
  if [ ! node_modules/.package-lock.json -nt package-lock.json ]; then
    echo "Installing the npm dependencies" >&2
    npm ci --no-audit --no-fund --loglevel error >&2
  fi
  npm run --silent build
}
