package dev.candor.slurm.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MpiUseTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "python3 sum.py, sum.py",
    "sh job.sh, sum.py",
    "python3 -m mpi4py plain.py, mpi4py",
    "python3 plain.py,",
    "mpirun python3 sum.py,",
    "sh launched.sh,",
    "sh itself.sh,"
  })
  void seesThroughWrappersUnlessOneIsMpirun(String command, String found) throws IOException {
    Files.writeString(folder.resolve("sum.py"), "from mpi4py import MPI\n");
    Files.writeString(folder.resolve("plain.py"), "# import mpi4py\nprint('sum.py')\n");
    Files.writeString(folder.resolve("job.sh"), "# once with mpirun\ncd . && python3 'sum.py'\n");
    Files.writeString(folder.resolve("launched.sh"), "mpiexec python3 sum.py\n");
    Files.writeString(folder.resolve("itself.sh"), "sh itself.sh\n");

    assertThat(MpiUse.find(List.of(command.split(" ")), Map.of(), folder))
        .isEqualTo(Optional.ofNullable(found));
  }
}
