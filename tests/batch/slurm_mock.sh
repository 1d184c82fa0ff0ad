#!/bin/sh
# A mock of sbatch, squeue, sinfo and scontrol, chosen by the name that it is called under.
# Each queued array is a file in queue/. It runs when squeue is asked about it the second time.
#
# MOCK_CLUSTER     the cluster that sbatch submits to, which squeue sees only with -M
# MOCK_MAX_SUBMIT  the most tasks that may be queued
# MOCK_TIMEOUT     "accepted" or "lost": the fate of the first submission, whose answer times out
set -eu
cluster='' previous='' script=''
for word; do
    case $previous in
    -M) cluster=$word ;;
    esac
    case $word in
    --array=0-*) task_count=$((${word#--array=0-} + 1)) ;;
    --job-name=*) name=${word#*=} ;;
    esac
    script=$previous previous=$word
done
mkdir -p queue

fail() {
    printf 'sbatch: error: %s\n' "$@" >&2
    exit 1
}

submit() {
    queue_length=$(find queue -type f -exec cat {} + | wc -l)
    if [ $((queue_length + task_count)) -gt "${MOCK_MAX_SUBMIT:-99}" ]; then
        fail AssocMaxSubmitJobLimit "Batch job submission failed: Job violates accounting/QOS policy"
    fi
    timeout=${MOCK_TIMEOUT:-}
    [ ! -e submitted ] || timeout=''
    touch submitted
    if [ "$timeout" != lost ]; then
        seq 0 $((task_count - 1)) >"queue/$name"
        ln -s "$(dirname "$script")" "$name.directory"
        ln -s "$previous" "$name.argument"
    fi
    [ -z "$timeout" ] || fail "Batch job submission failed: Socket timed out on send/recv operation"
    echo "1${MOCK_CLUSTER:+;$MOCK_CLUSTER}"
}

list_tasks() {
    [ "$cluster" = "${MOCK_CLUSTER:-}" ] || return 0
    for file in queue/*; do
        [ -e "$file" ] || continue
        name=${file#queue/}
        if [ -e "$name.listed" ] && [ ! -e hold ]; then
            argument=$(readlink "$name.argument")
            while read -r index; do
                (cd "$name.directory" && SLURM_ARRAY_TASK_ID=$index sh task.sh "$argument" </dev/null)
                echo "$name|COMPLETED|None"
            done <"$file"
            rm "$file"
        else
            sed "s/.*/$name|PENDING|Priority/" "$file"
            touch "$name.listed"
        fi
    done
}

case ${0##*/} in
sbatch) submit ;;
squeue)
    case $* in
    # The user's other job ends once it has been listed.
    *--me*) [ ! -e queue/other ] || { echo 7 && rm queue/other; } ;;
    *) list_tasks ;;
    esac
    ;;
sinfo) echo 'main*|infinite|8000' ;;
scontrol) echo 'MaxArraySize = 1001' ;;
esac
