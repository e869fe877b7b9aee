package dev.candor.cli.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What takes too long, or too much, to record under Slurm. */
class SlurmJobsTest {
  private static final String AWAIT = "await() { until eval \"$1\"; do sleep 0.1; done; }\n";

  @TempDir static Path home;
  private static ThreeNodes cluster;
  @TempDir Path folder;

  @BeforeAll
  static void start() throws IOException {
    cluster = new ThreeNodes(home);
  }

  @AfterAll
  static void stop() throws IOException {
    cluster.close();
  }

  private String bash(String script) throws IOException {
    return cluster.bash(folder, AWAIT + script);
  }

  @Test
  void submititRunsAnArrayAndResumesAJobAtItsTimeLimit() throws IOException {
    assertThat(
            bash("%s/bin/python %s".formatted(Peers.folder("mpich"), Peers.resource("sweep.py"))))
        .isEqualTo("slurm ['0.5', 'failed', '0.25'] resumed on 1 task\n");
  }

  @Test
  void aSignalBeforeTheLimitGoesToTheScriptOrToItsStepsAndTheFileTellsOfTheEnd()
      throws IOException {
    Files.writeString(
        folder.resolve("job"),
        """
        #!/bin/bash
        #SBATCH -N2 -t 0:10
        trap 'echo script' USR1
        srun bash -c 'trap "echo task" USR1; while :; do sleep 0.1; done 2>/dev/null' &
        while :; do wait; done
        """);
    assertThat(
            bash(
                """
        sbatch -Q -W -o steps --signal=USR1@2 job &
        id=$(sbatch -W --parsable -o batch --signal=B:USR1@2 job); wait
        grep -x 'script\\|task' steps batch
        sacct -nXP -j $id -o State
        grep -c "^slurmstepd: error: \\*\\*\\* JOB $id ON n. CANCELLED AT 20.* DUE TO TIME LIMIT \\*\\*\\*$" batch
        """))
        .isEqualTo("steps:task\nsteps:task\nbatch:script\nTIMEOUT\n1\n");
  }

  @Test
  void aScriptAndItsRanksAreToldTheThreadsOfOneTask() throws IOException {
    Files.writeString(
        folder.resolve("job"),
        """
        #!/bin/bash
        say='echo $OMP_NUM_THREADS $GOMAXPROCS'
        sh -c "$say"
        [ "$SLURM_NTASKS" != 1 ] || OMP_NUM_THREADS=7 srun -n2 -c1 sh -c "$say"
        """);
    assertThat(bash("sbatch -Q -W -o a -N1 -n2 job & sbatch -Q -W -o b -n1 -c2 job; wait; cat a b"))
        .isEqualTo("1 1\n2 2\n7 1\n7 1\n");
  }

  @Test
  void theFileTellsOfAKillForMemory() throws IOException {
    Needs.that(
        !bash("candor nodes --json").matches("(?s).*\"not_enforced\":\\[[^]]*memory.*"), "cgroups");
    assertThat(
            bash(
                """
        for greedy in 0 1; do
          id=$(sbatch -W --parsable -o out -N2 --mem=200M --wrap "srun -N1 -r$greedy sh -c 'head -c 900M /dev/zero | tail'; true")
          sacct -nXP -j $id -o State,ExitCode; grep -c '^slurmstepd: error: Detected 1 oom-kill' out
        done
        """))
        .isEqualTo("OUT_OF_MEMORY|0:125\n1\n".repeat(2));
  }

  @Test
  void aStepOnTwoNodesOutlastsTheServerAndAnAgent() throws IOException {
    String id =
        bash("""
        sbatch --parsable -o out -w n1,n2 --wrap 'srun -l sh -c "touch up\\$SLURM_PROCID; until [ -e go ]; do sleep 0.1; done; echo done" | sort'
        await '[ -e up0 -a -e up1 ]'
        """)
            .strip();
    cluster.kill("server");
    cluster.kill("n2");
    cluster.startServer();
    cluster.startAgent("n2");
    assertThat(
            bash(
                "touch go; candor wait %1$s >/dev/null 2>&1; cat out; sacct -nXP -j %1$s -o State,Restarts"
                    .formatted(id)))
        .isEqualTo("0: done\n1: done\nCOMPLETED|0\n");
  }

  @Test
  void anElementIsRequeuedAndCancelledByItsOwnIdAndIdsAreNotGivenTwice() throws IOException {
    String array =
        bash("""
        sbatch --parsable -a 4,8,9 --wrap 'echo $SLURM_JOB_ID >id$SLURM_ARRAY_TASK_ID.$SLURM_RESTART_COUNT; sleep 600'
        await '[ -s id4. -a -s id8. -a -s id9. ]'
        """)
            .strip();
    assertThat(
            bash(
                """
        scontrol requeue $(cat id4.); scancel $(cat id8.)
        await '[ -s id4.1 ]'
        await 'sacct -nXP -j %1$s -o State | grep -q CANCELLED'
        sacct -nXP -j %1$s -o JobID,State; cmp id4. id4.1
        candor status %1$s_4 | grep -c requeued; candor cancel %1$s_9 | grep -o 'without task 9'
        scancel %1$s; candor wait %1$s >/dev/null 2>&1
        """
                    .formatted(array)))
        .isEqualTo(
            "%1$s_4|RUNNING\n%1$s_8|CANCELLED\n%1$s_9|RUNNING\n1\nwithout task 9\n"
                .formatted(array));
    cluster.kill("server");
    cluster.startServer();
    assertThat(bash("sbatch --parsable --wrap true")).isEqualTo((Long.parseLong(array) + 3) + "\n");
  }

  @Test
  void aCleanUpRunsAfterACancelAndTheReasonAndForecastShow() throws IOException {
    assertThat(
            bash(
                """
        first=$(sbatch --parsable --begin=2090-01-05T08:00 --wrap true)
        sbatch -Q -d afternotok:$first --wrap 'touch cleaned'
        scontrol show job $first | grep -o 'SystemComment=not_yet: it may not start'
        scancel $first; await '[ -e cleaned ]'
        soon=$(sbatch --parsable --begin=now+1hour --wrap true)
        SLURM_TIME_FORMAT=%s squeue -h -j $soon -o %S | { read -r start; echo $(( (start - $(date +%s) + 1800) / 3600 )); }
        scancel $soon
        """))
        .isEqualTo("SystemComment=not_yet: it may not start\n1\n");
  }

  @Test
  void aJobFollowsOneElementByEitherIdOrAnyOfSeveralJobs() throws IOException {
    assertThat(
            bash(
                """
        array=$(sbatch --parsable -a 1-3 --wrap 'case $SLURM_ARRAY_TASK_ID in 1) echo $SLURM_JOB_ID >id;; 2) exit 1;; 3) sleep 600;; esac')
        await '[ -s id ]'
        never=$(sbatch --parsable -d "afterok:${array}_3?after:$array+90" --wrap true)
        sbatch -Q -W -d afterok:$(cat id),afternotok:${array}_2 --wrap true; echo $?
        sbatch -Q -W -d "afterok:${array}_2?afterok:$never?afterany:${array}_1" --wrap true; echo $?
        squeue -h -j $never -o '%r %E' | sed "s/:$array/:A/g"
        scancel $never $array
        """))
        .isEqualTo("0\n0\nDependency afterok:A_3(unfulfilled)?after:A+90(unfulfilled)\n");
  }

  @Test
  void anArraysElementsSpanNodesAndKeepItsLimit() throws IOException {
    assertThat(
            bash(
                """
        id=$(sbatch --parsable -N2 -a 3-9:3%1 -o %A_%a.out --wrap 'trap "touch signalled" USR1; echo $SLURM_ARRAY_JOB_ID $SLURM_ARRAY_TASK_ID $SLURM_NNODES; until [ -e go ]; do sleep 0.1; done')
        await "[ -s ${id}_3.out ]"
        scancel ${id}_6
        {
          squeue -h -j $id -o '%i %t %D %r'
          scancel -b -s USR1 $id 2>&1 | grep -o "${id}_.*"; await '[ -e signalled ]'
          sbatch -d afterok:${id}_0 --wrap true 2>&1 | grep -o 'no array has an element'
          next=$(sbatch --parsable -d afterany:$id --wrap "cat ${id}_*.out >all")
          touch go; candor wait $next >/dev/null 2>&1
          cat all; sacct -nXP -j $id -o JobID,State
        } | sed "s/^$id/A/"
        """))
        .isEqualTo(
            """
        A_9 PD 2 Dependency
        A_3 R 2 None
        A_9: Job is pending execution
        no array has an element
        A 3 2
        A 9 2
        A_3|COMPLETED
        A_6|CANCELLED
        A_9|COMPLETED
        """);
  }

  @Test
  void tasksSpreadOverMoreNodesWhereThatLetsThemStartAtOnce() throws IOException {
    assertThat(
            bash(
                """
        await '[ -z "$(squeue -h)" ]'
        sbatch -Q -W -n4 -o idle --wrap 'echo $SLURM_TASKS_PER_NODE'
        busy=$(sbatch --parsable -N3 -c2 --wrap 'touch up; sleep 600'); await '[ -e up ]'
        sbatch -Q -W -n4 -o busy --wrap 'echo $SLURM_TASKS_PER_NODE'
        sbatch -Q -n4 --gpus=1 -o gpu --wrap 'echo $SLURM_TASKS_PER_NODE'
        scancel $busy; await '[ -s gpu ]'; cat idle busy gpu
        """))
        .isEqualTo("4\n2(x2)\n4\n");
  }

  @Test
  void aScriptFindsTheCommandsHoweverItCallsThemAndTheTasksOfADeadSrunDie() throws IOException {
    Files.writeString(
        folder.resolve("job"),
        """
        #!/bin/bash -l
        #SBATCH -N2 -o out
        timeout 60 srun -n1 true || exit
        PATH=/usr/bin:/bin
        srun sh -c 'sleep 600 & echo $! $PPID >pid$SLURM_PROCID; wait' &
        until [ -s pid0 -a -s pid1 ]; do sleep 0.1; done
        read -r first srun <pid0; read -r second _ <pid1
        kill -9 $srun
        while [ -e /proc/$first/cwd -o -e /proc/$second/cwd ]; do sleep 0.1; done
        srun -n1 echo room is free
        """);
    assertThat(bash("sbatch -Q -W job; tail -n1 out")).isEqualTo("room is free\n");
  }

  @Test
  void everyTaskHasTheScriptsLimitsAndItsSettingsDoNotUpsetSrun() throws IOException {
    Files.writeString(
        folder.resolve("job"),
        """
        #!/bin/bash
        #SBATCH -N2 -o out -C fast
        [ $# = 0 ] || { exec > >(sleep 0.3; cat); echo "$(umask) $(ulimit -s) $JAVA_TOOL_OPTIONS"; exit; }
        umask 077; ulimit -s 16384; ulimit -v 2000000
        cp "$0" worker && JAVA_TOOL_OPTIONS=-XX:+UseG1GC srun ./worker task
        for need in -Cbig --gres=seat:1 --gpus=v100:1; do srun $need true 2>/dev/null || echo refused; done
        """);
    assertThat(bash("sbatch -Q -W job; cat out"))
        .isEqualTo("0077 16384 -XX:+UseG1GC\n".repeat(2) + "refused\n".repeat(3));
  }

  @Test
  void stepsThatWaitForRoomTakeLittleMemory() throws IOException {
    assertThat(
            bash(
                """
        sbatch -Q -W -o out -n2 --mem=250M --wrap 'for _ in $(seq 12); do srun -Q -n1 --exact echo ran & done; wait'
        echo $?; cat out
        """))
        .isEqualTo("0\n" + "ran\n".repeat(12));
  }

  @Test
  void outsideAJobInterruptsReachTheTaskAndNoVariableIsOnRecord() throws IOException {
    assertThat(
            bash(
                """
        # A build that runs in the background has SIGINT ignored, and would pass that on.
        env --default-signal=INT SLURM_JWT=secret srun -Q -J saver sh -c 'trap "echo saved; exit 0" INT; echo $SLURM_JOB_ID >id; while :; do sleep 0.1; done' 2>/dev/null </dev/null &
        await '[ -s id ]'
        while kill -INT $! && sleep 0.3 && kill -INT $!; do sleep 2; done 2>/dev/null
        wait $!; echo $?
        candor status $(cat id) --steps --json | grep -c secret
        """))
        .isEqualTo("saved\n0\n0\n");
  }

  @Test
  void aTerminalReachesAnyNodeOfAJob() throws IOException {
    assertThat(
            bash(
                """
        id=$(sbatch --parsable -w n1,n2 --wrap 'touch up; sleep 600'); await '[ -e up ]'
        for node in n1 n2; do
          python3 -c 'import os, pty, sys; print(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))' \\
            srun --jobid $id --overlap -w $node -n1 --pty sh -c 'test -t 0 && echo $SLURMD_NODENAME; exit 3' | tr -d '\\r' | grep -x 'n.\\|[0-9]*'
        done
        scancel $id
        """))
        .isEqualTo("n1\n3\nn2\n3\n");
  }

  @Test
  void theLinksAreMadeBesideNoOtherSlurm() throws IOException {
    assertThat(
            bash(
                """
        mkdir real; touch real/squeue; candor slurm-commands real 2>&1 | sed "s|$PWD/||"; ls real
        candor slurm-commands bin >/dev/null && candor slurm-commands bin >/dev/null && bin/sinfo -ho %R
        """))
        .isEqualTo(
            "candor: real/squeue is there already, and is not Candor's; remove it, or choose another folder\nsqueue\nmain\nshort\n");
  }
}
