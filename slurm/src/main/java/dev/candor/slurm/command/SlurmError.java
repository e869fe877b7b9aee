package dev.candor.slurm.command;

import static java.util.Objects.requireNonNull;

import java.util.List;

/** Ends a command with exit code 1, unless it says otherwise. Tools look for these texts. */
public final class SlurmError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** How the message is printed. */
  public enum Form {
    /** After "sbatch: error: ". */
    ERROR,
    /**
     * The same, for a value that cannot be read. Slurm keeps the cause, after a colon, to itself.
     */
    VALUE,
    /** As getopt does. */
    USAGE,
    BARE
  }

  private final Form form;
  private final int line;

  public SlurmError(String message) {
    this(Form.ERROR, message, 0);
  }

  /** The line is that of a script, or 0. */
  public SlurmError(Form form, String message, int line) {
    super(message, null, false, false);
    this.form = form;
    this.line = line;
  }

  public static SlurmError bare(String message) {
    return new SlurmError(Form.BARE, message, 0);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  public int line() {
    return line;
  }

  public int report(Session session, String command) {
    boolean submits = List.of("sbatch", "srun", "salloc").contains(command);
    switch (form) {
      case ERROR ->
          getMessage().lines().forEach(each -> session.tell(command + ": error: " + each));
      case VALUE ->
          session.tell(
              command + ": error: " + (submits ? getMessage().split(":", 2)[0] : getMessage()));
      case BARE -> getMessage().lines().forEach(session::tell);
      case USAGE -> {
        session.tell(command + ": " + getMessage());
        session.tell("Try \"" + command + " --help\" for more information");
      }
    }
    return submits && (form == Form.USAGE || form == Form.VALUE) ? 255 : 1;
  }
}
