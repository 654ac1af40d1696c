#!/bin/sh
# Starts Redis. The settings go in on standard input, so that no process list shows the password.
set -eu
password=$(cat /keys/redis-password)

# When it is full Redis refuses new words, which the assemblers hold, and evicts no old ones.
exec redis-server - "$@" <<SETTINGS
requirepass "${password:?is empty}"
dir /data
appendonly yes
save ""
maxmemory 256mb
maxmemory-policy noeviction
SETTINGS
