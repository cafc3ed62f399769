#!/usr/bin/env bash
# Runs one shard of a study as one task of a Slurm job array; see docs/studies.md.
#
#   sbatch --array=1-8 --cpus-per-task=16 --time=12:00:00 study.sbatch STUDY 8 OUT [OPTION…]
#
#SBATCH --job-name=wirelab
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

if (($# < 3)) || [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
  echo "usage: sbatch --array=1-SHARDS study.sbatch STUDY SHARDS OUT [OPTION…]" >&2
  exit 2
fi

# The count is given, not read off the array, so that --array=3,5 can finish two shards of eight.
study=$1 shards=$2 out=$3 shard=$SLURM_ARRAY_TASK_ID
shift 3

# With exec, Slurm's signal at the time limit reaches wirelab, which then saves.
exec "${WIRELAB:-wirelab}" run "$study" --shard "$shard/$shards" --out "$out/shard-$shard" \
  --workers "${SLURM_CPUS_PER_TASK:-1}" "$@" >/dev/null
