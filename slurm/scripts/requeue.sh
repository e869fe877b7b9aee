#!/bin/bash
# A requeued job starts from the top with the same id, whatever its first run returned.
cat >job <<'END'
#!/bin/bash
echo "restarts=${SLURM_RESTART_COUNT-unset} id=$SLURM_JOB_ID" >>log
[[ $SLURM_RESTART_COUNT ]] && exec touch ended
scontrol requeue "$SLURM_JOB_ID"
exit 1
END
id=$(sbatch --parsable --requeue job)
for _ in {1..600}; do [[ -e ended ]] || sleep 0.1; done
sed "s/id=$id$/id=<id>/" log
