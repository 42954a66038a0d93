#!/usr/bin/env bash
# Installs the last commit in each of the three ways. With its source gone, each must serve the page and play a game.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$work"' EXIT

name=$(basename "$work")
git clone --quiet "$root" "$work/$name"
# Cargo takes a git checkout never to change, and would reuse what it built of oxo's crates for an earlier commit.
rm -rf "$root"/target/install/release/.fingerprint/oxo-*
cargo install --locked --git "file://$work/$name" --root "$work/cargo" --target-dir "$root/target/install"
python3 "$work/$name/deploy/package.py" "$work/cargo/bin/oxo" --into "$work"
rm -rf "${work:?}/$name" "${CARGO_HOME:-$HOME/.cargo}"/git/{checkouts,db}/"$name"-*

mkdir -p "$work/tarball" "$work/deb/var/lib/dpkg"
tar --extract --file "$work"/oxo-*.tar.gz --directory "$work/tarball" --strip-components 1
PATH=$PATH:/usr/sbin:/sbin dpkg --root "$work/deb" --log "$work/dpkg.log" \
  --force-depends,not-root,script-chrootless --install "$work"/oxo_*.deb
lintian --fail-on error "$work"/oxo_*.deb
test "$(ls "$work/cargo/bin")" = oxo
grep -qx 'ExecStart=/usr/local/bin/oxo serve' "$work/tarball/lib/systemd/system/oxo.service"
grep -qx 'ExecStart=/usr/bin/oxo serve' "$work/deb/usr/lib/systemd/system/oxo.service"
for prefix in "$work/tarball" "$work/deb/usr"; do
  zgrep -q OXO_LISTEN "$prefix/share/man/man1/oxo-serve.1.gz"
  bash -c 'source "$1" && complete -p oxo' - "$prefix/share/bash-completion/completions/oxo" >/dev/null
  grep -q '^==== .*tokio v' "$prefix/share/doc/oxo/LICENSE-LIBRARIES"
done

cd "$work"
for prefix in cargo tarball deb/usr; do
  oxo=(env --ignore-environment "HOME=$work/$prefix" "$work/$prefix/bin/oxo")
  exec 3< <(exec "${oxo[@]}" serve --listen 127.0.0.1:0 --log warn)
  server=$!
  read -r -t 30 _ _ url <&3
  script=$(curl --fail --silent --noproxy '*' "$url/" | grep -o 'assets/[^"]*/main\.js' | head -1)
  curl --fail --silent --noproxy '*' --output page.js "$url/$script"
  grep -q '^import' page.js
  printf '%s\n' 1 3 human Ada Bo X O '0 0' '1 0' '0 1' '1 1' '0 2' | timeout 60 "${oxo[@]}" play --server "$url" >game.txt
  grep -q 'Ada.* wins' game.txt
  kill "$server"
  wait "$server"
  server=
  echo "$prefix: serves the page and plays a game"
done
