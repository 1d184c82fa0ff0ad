#!/bin/sh
bin=$(dirname "$0")
cores=@CORES@
loader=@LOADER@

# The prover's --cpu-limit holds for each core. StarExec's CPU limit holds for all of them together,
# and its wall-clock limit bounds what one core can use. A limit of 0 is none.
limit_ms=$((${STAREXEC_CPU_LIMIT:-0} * 1000 / cores))
wall_limit_ms=$((${STAREXEC_WALLCLOCK_LIMIT:-0} * 1000))
if [ "$wall_limit_ms" -gt 0 ] && { [ "$limit_ms" = 0 ] || [ "$wall_limit_ms" -lt "$limit_ms" ]; }; then
    limit_ms=$wall_limit_ms
fi

set -- "$bin/eprover" "--auto-ml=$cores" -s --proof-object \
    "--cpu-limit=$(printf %d.%03d $((limit_ms / 1000)) $((limit_ms % 1000)))" \
    ${STAREXEC_MAX_MEM:+"--memory-limit=$STAREXEC_MAX_MEM"} "$1"
if [ -n "$loader" ]; then
    exec "$bin/../lib/$loader" --library-path "$bin/../lib" "$@"
fi
exec "$@"
