package dev.candor.cli.jobs;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Failure;
import dev.candor.cli.command.Shell;
import dev.candor.model.job.Inheritance;
import dev.candor.model.resource.ThreadVariables;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** What a job inherits from the shell that submits it. */
public record Inherited(Context context) {
  /** Those that a gang sets, and that would mislead a job that one of its members submits. */
  private static final Pattern OF_A_GANG =
      Pattern.compile(
          "(NODE_|LOCAL_)?RANK|WORLD_SIZE|MASTER_(ADDR|PORT)|PET_.*"
              + "|HYDRA_(LAUNCHER(_EXEC)?|HOST_FILE)|(OMPI|PRTE)_MCA_(plm_[rs]sh_agent|(orte|prte)_default_hostfile)");

  /** The supplier says whether any task will be given the variables. It is seldom asked. */
  public Inheritance read(boolean cleanEnv, BooleanSupplier wanted) {
    Inheritance inheritance =
        new Inheritance(
                System.getProperty("user.name"),
                new TreeMap<>(context.env()),
                Shell.umask(),
                Shell.softLimits())
            .without((name, value) -> cleanEnv || !goesAlong(name, value));
    Optional<String> mangled =
        inheritance.env().entrySet().stream()
            .filter(pair -> Shell.isMangled(pair.toString()))
            .map(Map.Entry::getKey)
            .findFirst();
    if (mangled.isPresent() && wanted.getAsBoolean()) {
      throw new Failure(
          "the variable "
              + Shell.mangled(mangled.get())
              + "; unset it, or submit with --clean-env");
    }
    return inheritance;
  }

  private boolean goesAlong(String name, String value) {
    return Inheritance.goesAlong(name, value)
        // Inside a task, what was made for that attempt alone.
        && context.variable("CANDOR_TMPDIR").filter(value::equals).isEmpty()
        && !ThreadVariables.untouched(context.env()).contains(name)
        && !(context.env().containsKey("CANDOR_RANK") && OF_A_GANG.matcher(name).matches());
  }
}
