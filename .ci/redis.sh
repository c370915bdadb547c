# A Redis or Valkey server for the tests and benchmarks. Source this file:
#
#   . .ci/redis.sh; npm test; stop_redis
#
# It installs a server if there is none, starts it on loopback with a password and with TLS, and exports
# TRC_TEST_REDIS_URL, TRC_TEST_REDISS_URL and TRC_TEST_REDIS_CA. The server stops with the shell at the latest.

find_redis() {
  command -v redis-server || command -v valkey-server
}

# Prints the path of the server.
install_redis() {
  if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends redis-server; } >&2 &&
      find_redis && return
  fi
  if command -v micromamba >/dev/null; then
    micromamba create -qy -p "$redis_folder/conda" -c conda-forge redis-server >&2 &&
      echo "$redis_folder/conda/bin/redis-server" && return
  fi
  echo 'No redis-server or valkey-server was found, and none could be installed.' >&2
  return 1
}

two_free_ports() {
  node -e '
    const servers = [0, 1].map(() => require("node:net").createServer().listen(0, "127.0.0.1"));
    setTimeout(() => {
      console.log(servers.map((server) => server.address().port).join(" "));
      process.exit();
    }, 50);'
}

start_redis() {
  redis_folder=$(mktemp -d)
  redis_server=$(find_redis || install_redis) || return 1
  redis_ports=$(two_free_ports)
  redis_password=$(openssl rand -hex 12)
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=127.0.0.1 \
    -addext subjectAltName=IP:127.0.0.1 -keyout "$redis_folder/tls.key" -out "$redis_folder/tls.crt" 2>/dev/null || return 1

  "$redis_server" --bind 127.0.0.1 --port "${redis_ports% *}" --tls-port "${redis_ports#* }" \
    --tls-cert-file "$redis_folder/tls.crt" --tls-key-file "$redis_folder/tls.key" --tls-auth-clients no \
    --requirepass "$redis_password" --save '' --dir "$redis_folder" >"$redis_folder/log" 2>&1 &
  redis_pid=$!
  for _ in $(seq 100); do
    if grep -qs 'Ready to accept' "$redis_folder/log"; then
      export TRC_TEST_REDIS_URL="redis://:$redis_password@127.0.0.1:${redis_ports% *}"
      export TRC_TEST_REDISS_URL="rediss://:$redis_password@127.0.0.1:${redis_ports#* }"
      export TRC_TEST_REDIS_CA="$redis_folder/tls.crt"
      return
    fi
    sleep 0.1
  done
  cat "$redis_folder/log" >&2
  stop_redis
  return 1
}

stop_redis() {
  if [ -n "${redis_pid:-}" ]; then
    kill "$redis_pid" 2>/dev/null || true
    wait "$redis_pid" 2>/dev/null || true
  fi
  [ -z "${redis_folder:-}" ] || rm -rf "$redis_folder"
  unset redis_pid redis_folder TRC_TEST_REDIS_URL TRC_TEST_REDISS_URL TRC_TEST_REDIS_CA
}

trap stop_redis EXIT
start_redis
