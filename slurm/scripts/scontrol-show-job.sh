#!/bin/bash
# The fields of a job that tools read.
#SBATCH -J shown -p short -t 20 -w n3 -N1 -n2 -c2 --comment=note
scontrol show job "$SLURM_JOB_ID" >shown
grep -c "^JobId=$SLURM_JOB_ID " shown
for field in JobName JobState Reason ExitCode Restarts TimeLimit Partition NodeList BatchHost \
  NumNodes NumCPUs NumTasks CPUs/Task WorkDir Comment; do
  tr ' ' '\n' <shown | grep "^$field="
done
