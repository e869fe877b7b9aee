package dev.candor.slurm.step;

import dev.candor.model.text.Words;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.Session;
import dev.candor.slurm.command.SlurmError;
import dev.candor.slurm.mpi.MpiLibrary;
import dev.candor.slurm.mpi.PmiServer;
import dev.candor.slurm.mpi.PmixServer;
import dev.candor.slurm.process.Environments;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The servers by which the ranks of a step find each other, should its program use MPI. */
final class StepMpi implements AutoCloseable {
  private final String address;
  private final @Nullable PmiServer pmi;
  private final @Nullable PmixServer pmix;
  private final String name;

  StepMpi(
      Session session,
      Options options,
      StepVariables step,
      InetAddress address,
      StepWatch watch,
      List<String> programs)
      throws IOException {
    this.address = address.getHostAddress();
    StepLayout layout = step.layout();
    name = step.step() + ".pmix";
    Path folder = session.folder().resolve(options.text("chdir").orElse(""));
    Path mpirun =
        programs.stream()
            .flatMap(program -> Environments.findProgram(program, session.env(), folder).stream())
            .flatMap(file -> mpirun(file, options, session.env()).stream())
            .findFirst()
            .orElse(null);
    pmix =
        mpirun == null
            ? null
            : new PmixServer(
                mpirun,
                step.allocation().spool().resolve(name),
                layout.byRank(part -> layout.parts().get(part).node()),
                session.env(),
                session::err,
                () -> watch.abort(0));
    if (pmix != null) {
      watch.killOnBadExit();
    }
    pmi =
        layout.tasks() == 1 || pmix != null
            ? null
            : new PmiServer(StepRun.listen(address), layout.byRank(part -> part), watch::abort);
  }

  /** Open MPI's, if it is asked for or the program is linked with it. */
  private static Optional<Path> mpirun(Path program, Options options, Map<String, String> env) {
    String kind = options.text("mpi").orElse("");
    if (!kind.matches("|none|pmi2|pmix(_v\\d)?")) {
      throw new SlurmError(
          "Invalid MPI type " + Words.quote(kind) + "; there are none, pmi2 and pmix");
    }
    // Open MPI's own daemons are not linked with its library, so they pass.
    Optional<MpiLibrary> library = MpiLibrary.of(program, env, Path.of("").toAbsolutePath());
    boolean linked = library.filter(MpiLibrary::isOpenMpi).isPresent();
    if (linked && kind.equals("none")) {
      throw new SlurmError(
          "with --mpi=none, each task of this Open MPI program would be rank 0 of 1; use --mpi=pmix");
    }
    if (!linked && (library.isPresent() || !kind.startsWith("pmix"))) {
      return Optional.empty();
    }
    Optional<Path> mpirun = PmixServer.findMpirun(program, library, env);
    if (linked && mpirun.isEmpty()) {
      throw new SlurmError(
          "this program is linked with Open MPI, whose mpirun is neither beside that library nor on the PATH");
    }
    return mpirun;
  }

  Map<String, String> variables(int rank) {
    return pmi == null ? Map.of() : pmi.variables(address, rank);
  }

  @Nullable String pmixName() {
    return pmix == null ? null : name;
  }

  @Override
  public void close() throws IOException {
    if (pmix != null) {
      pmix.close();
    }
    if (pmi != null) {
      pmi.close();
    }
  }
}
