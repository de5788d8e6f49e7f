# shellcheck shell=bash
# What the labs that are one Python server share. Source it after setting:
#   lab (its name), dir, port, venv, program (the server's path) and ready (a line of its log).
# shellcheck disable=SC2154

say() { echo "$lab: $*" >&2; }
die() { say "$@"; exit 1; }

own_dir() {
  mkdir -p "$dir"
  [ -O "$dir" ] || die "$dir belongs to another user; choose another state folder"
}

# Prints the recorded PID only while it is still our server, since PIDs are reused.
running_pid() {
  local pid
  pid=$(cat "$dir/pid-$port" 2>/dev/null) || return 1
  case $(ps -ww -o args= -p "$pid" 2>/dev/null) in
    *"$program"*) echo "$pid" ;;
    *) return 1 ;;
  esac
}

install_packages() {
  own_dir
  [ ! -f "$venv/installed" ] || return 0
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --disable-pip-version-check "$@"
  touch "$venv/installed"
  say "installed $*"
}

# Ends the script when there is nothing to start.
before_start() {
  [ -f "$venv/installed" ] || die "not installed; run: $lab install"
  own_dir
  if running_pid >/dev/null; then say "already running"; exit 0; fi
}

start_server() {
  local log=$dir/log-$port
  : >"$log"
  nohup "$program" "$@" </dev/null >"$log" 2>&1 &
  echo $! >"$dir/pid-$port"
  # Its own log, not the port, says that it is up: the port may be another program's.
  for _ in $(seq 240); do
    sleep 0.25
    if grep -q "$ready" "$log"; then say "ready on port $port"; return; fi
    running_pid >/dev/null || break
  done
  tail -n 5 "$log" >&2
  stop_server
  die "did not start; if port $port is taken, choose another"
}

stop_server() {
  local pid
  pid=$(running_pid) || return 0
  kill "$pid"
  for _ in $(seq 50); do running_pid >/dev/null || break; sleep 0.1; done
}
