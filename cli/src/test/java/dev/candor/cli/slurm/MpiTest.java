package dev.candor.cli.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.Installation;
import dev.candor.cli.Result;
import dev.candor.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Four ranks on two hosts, each a network namespace, add up their numbers. */
class MpiTest {
  private static final String SUM =
      "rank 0 of 4 on n1: 10\nrank 1 of 4 on n1: 10\nrank 2 of 4 on n2: 10\nrank 3 of 4 on n2: 10\n";

  @TempDir Path folder;

  @Test
  void everyWayOfStartingRanksJoinsThem() throws IOException {
    Needs.that(System.getProperty("user.name").equals("root"), "root");
    Needs.that(Files.isExecutable(Path.of("/usr/bin/gcc")), "gcc");
    Map<String, String> env = new HashMap<>(Installation.trained());
    env.putAll(
        Map.of(
            "HOME",
            folder.toString(),
            "MPICH",
            Peers.folder("mpich").toString(),
            "OPENMPI",
            Peers.folder("openmpi").toString(),
            "SOURCE",
            Peers.resource("all-reduce.c").toString(),
            "OMPI_ALLOW_RUN_AS_ROOT",
            "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM",
            "1",
            // UCX would choose loopback between the namespaces.
            "MPIR_CVAR_CH4_NETMOD",
            "ofi",
            "FI_PROVIDER",
            "tcp",
            "OMPI_MCA_pml",
            "ob1"));
    Files.writeString(
        folder.resolve("ways"),
        """
        gcc "$SOURCE" -o mpich -I"$MPICH/include" -L"$MPICH/lib" -Wl,-rpath,"$MPICH/lib" -lmpi
        gcc "$SOURCE" -o openmpi -I"$OPENMPI/include" -L"$OPENMPI/lib" -Wl,-rpath,"$OPENMPI/lib" -lmpi
        sbatch -Q -W -t 3 -N2 --ntasks-per-node=2 <<'END'
        #!/bin/bash
        srun ./mpich >srun-mpich 2>&1
        srun sh -c ./openmpi >/dev/null 2>silent
        PATH=$OPENMPI/bin:$PATH srun --mpi=pmix sh -c ./openmpi >srun-openmpi 2>&1
        "$MPICH/bin/mpirun" ./mpich >script-mpich
        "$OPENMPI/bin/mpirun" ./openmpi >script-openmpi
        srun ./mpich abort; echo $? >codes
        srun ./mpich die; echo $(($? > 0)) >>codes
        END
        gang=(candor run --gang --count 2 --cpu 2 --time-limit 1m)
        "${gang[@]}" --one-per-node --launcher -- "$MPICH/bin/mpirun" ./mpich >gang-mpich
        "${gang[@]}" --one-per-node --launcher -- "$OPENMPI/bin/mpirun" ./openmpi >gang-openmpi
        "${gang[@]}" -- ./mpich 2>refused
        printf '#!/bin/sh\\nnice ./mpich\\n' >wrapper; chmod +x wrapper
        "${gang[@]}" -- ./wrapper >/dev/null 2>warned
        """);
    Result result =
        Installation.run(folder, env, Peers.resource("two-hosts").toString(), "bash", "ways");

    for (String way :
        List.of(
            "srun-mpich",
            "srun-openmpi",
            "script-mpich",
            "script-openmpi",
            "gang-mpich",
            "gang-openmpi")) {
      assertThat(ThreeNodes.read(folder.resolve(way)).lines().sorted())
          .as(way + ": " + result.err())
          .containsExactlyElementsOf(SUM.lines().toList());
    }
    assertThat(folder.resolve("codes")).hasContent("7\n1");
    assertThat(folder.resolve("silent")).content().contains("4 singletons");
    assertThat(folder.resolve("refused")).content().contains("is an MPI program");
    assertThat(folder.resolve("warned"))
        .content()
        .contains("it seems that \"./mpich\" is an MPI program");
  }
}
