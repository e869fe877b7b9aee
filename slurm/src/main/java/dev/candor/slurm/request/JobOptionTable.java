package dev.candor.slurm.request;

import dev.candor.model.text.Words;
import dev.candor.slurm.command.Getopt;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.SlurmCommand;
import dev.candor.slurm.command.SlurmError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The options that ask for an allocation, and which of them Candor cannot obey. */
public final class JobOptionTable {
  /** Those that bear only on speed or accounting are known, and have no effect. */
  private static final String COMMON =
      """
      A,account= b,begin= C,constraint= c,cpus-per-task= D,workdir,chdir= d,dependency= F,nodefile= G,gpus= H,hold
      J,job-name= M,cluster,clusters= m,distribution= N,nodes= n,tasks,ntasks= O,overcommit p,partition= Q,quiet q,qos=
      t,time= w,nodelist= x,exclude= comment= cpus-per-gpu= exclusive=? gpu-bind= gpus-per-node= gpus-per-task= gres=
      mem= mem-per-cpu= mem-per-gpu= mincpus= nice=? ntasks-per-gpu= tasks-per-node,ntasks-per-node= signal= spread-job h,help

      s,oversubscribe acctg-freq= cpu-freq= delay-boot= gpu-freq= gres-flags= hint= mail-type= mail-user= mcs-label=
      mem-bind= network= ntasks-per-core= ntasks-per-socket= power= prefer= profile= switches=
      threads-per-core= time-min= use-min-nodes wckey=

      B,extra-node-info= k,no-kill=? L,licenses= S,core-spec= bb= bbf= cluster-constraint= container= contiguous
      cores-per-socket= deadline= gid= gpus-per-socket= priority= reboot reservation= sockets-per-node= thread-spec=
      tmp= uid=
      """;

  private static final String STREAMS =
      " e,error= i,input= o,output= open-mode= export= propagate=? test-only ";

  public static final Getopt SBATCH =
      new Getopt(
          COMMON
              + STREAMS
              + """
      a,array= W,wait batch= export-file= get-user-env=? ignore-pbs kill-on-invalid-dep= no-requeue parsable requeue
      wait-all-nodes= wrap=""");

  public static final Getopt SALLOC =
      new Getopt(
          COMMON
              + " I,immediate=? K,kill-command=? bell get-user-env=? no-bell no-shell wait-all-nodes= x11=?");

  public static final Getopt SRUN =
      new Getopt(
          COMMON
              + STREAMS
              + """
      E,preserve-env I,immediate=? K,kill-on-bad-exit=? l,label r,relative= T,threads= u,unbuffered W,wait=
      X,disable-status Z,no-allocate accel-bind= bcast=? bcast-exclude= compress=? cpu-bind= epilog= exact het-group=
      jobid= mpi= msg-timeout= multi-prog overlap prolog= pty quit-on-interrupt resv-ports=? send-libs=? slurmd-debug=
      task-epilog= task-prolog= whole x11=?""");

  public static final Map<String, String> REFUSED =
      reasons(
          "extra-node-info cores-per-socket sockets-per-node gpus-per-socket core-spec thread-spec",
              "Candor knows no sockets or cores by number",
          "no-kill", "a job that loses a node starts again whole",
          "licenses", "Candor has no licences; a node can offer one as a --gres",
          "bb bbf", "Candor has no burst buffers",
          "cluster-constraint", "a job goes to one cluster",
          "container", "use 'candor submit --image'",
          "contiguous batch", "choose nodes with --constraint or --nodelist",
          "deadline", "no job is removed for being late",
          "gid uid", "a job runs as the user of its token",
          "priority", "use --nice",
          "reboot", "Candor reboots no nodes",
          "reservation",
              "a window admits all jobs of its users, so leave this out; --nodelist keeps a job to its nodes",
          "tmp", "Candor does not count disk space; a node can offer it as a --gres",
          "export-file", "use --export",
          "no-shell", "submit 'sleep infinity' with sbatch, and enter it with srun --jobid",
          "x11", "use 'candor forward'",
          "no-allocate", "all work runs inside a job",
          "bcast", "put the program in a folder that the nodes share",
          "epilog prolog task-epilog task-prolog", "call that program from a script around yours",
          "het-group", "Candor takes no heterogeneous jobs from Slurm's commands",
          "resv-ports", "Candor reserves no ports");

  private JobOptionTable() {}

  private static Map<String, String> reasons(String... pairs) {
    Map<String, String> reasons = new HashMap<>();
    for (int at = 0; at < pairs.length; at += 2) {
      for (String name : pairs[at].split(" ", -1)) {
        reasons.put(name, pairs[at + 1]);
      }
    }
    return Map.copyOf(reasons);
  }

  public static void checkCluster(Options options) {
    if (!List.of("all", SlurmCommand.CLUSTER).containsAll(options.items("clusters"))) {
      throw new SlurmError(
          "No cluster %s known by database; this one is %s"
              .formatted(
                  Words.quote(options.text("clusters").orElseThrow()), SlurmCommand.CLUSTER));
    }
  }

  /** The options that variables like SBATCH_PARTITION set. */
  public static Options ofVariables(Map<String, String> env, String prefix) {
    return Options.ofVariables(
        env,
        prefix,
        """
        ACCOUNT ARRAY_INX=array BATCH BURST_BUFFER=bb CLUSTERS CONSTRAINT CONTAINER CORE_SPEC CPUS_PER_GPU DELAY_BOOT
        DISTRIBUTION ERROR EXCLUSIVE EXPORT GET_USER_ENV GPUS GPUS_PER_NODE GPUS_PER_TASK GPU_BIND GRES IGNORE_PBS INPUT
        JOB_NAME MEM_PER_CPU MEM_PER_GPU MEM_PER_NODE=mem NO_KILL NO_REQUEUE OPEN_MODE OUTPUT OVERCOMMIT PARTITION QOS
        REQUEUE RESERVATION SIGNAL THREAD_SPEC TIMELIMIT=time WAIT""");
  }
}
