package dev.candor.slurm.mpi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.candor.slurm.process.Environments;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The MPI library that a program is linked with. */
public record MpiLibrary(Path file) {
  private static final Pattern LINE =
      Pattern.compile("(?m)^\\s*libmpi(?:ch)?\\.so[.\\d]* => (/.*) \\(0x");
  private static final byte[] ELF = {0x7f, 'E', 'L', 'F'};

  /** Empty also for a script, and for a program that loads one later, as Python does. */
  public static Optional<MpiLibrary> of(Path program, Map<String, String> env, Path folder) {
    try (InputStream start = Files.newInputStream(program)) {
      if (!Arrays.equals(start.readNBytes(ELF.length), ELF)) {
        return Optional.empty();
      }
      ProcessBuilder ldd =
          new ProcessBuilder("ldd", program.toString())
              .directory(folder.toFile())
              .redirectErrorStream(true);
      Environments.replace(ldd, env);
      return LINE.matcher(new String(ldd.start().getInputStream().readAllBytes(), UTF_8))
          .results()
          .findFirst()
          .map(line -> new MpiLibrary(Path.of(line.group(1))));
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  /** MPICH and all that share its interface have the version 12. */
  public boolean isOpenMpi() {
    return file.getFileName().toString().matches("libmpi\\.so\\.[2-9]\\d.*");
  }
}
