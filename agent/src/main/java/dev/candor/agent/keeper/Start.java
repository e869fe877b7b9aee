package dev.candor.agent.keeper;

import dev.candor.agent.cgroup.Cgroup;
import dev.candor.agent.process.Account;
import dev.candor.agent.process.Command;
import dev.candor.agent.process.Exports;
import dev.candor.agent.process.Limits;
import dev.candor.agent.process.OutputFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that the keeper needs to see an attempt through with no agent.
 *
 * @param mark a NAME=VALUE in the environment of this attempt alone
 * @param output the folder for what it writes, to be made when it first does
 * @param outputBytes how much of each stream to keep
 * @param container of which the command is only the client
 * @param stdin whether steps will feed it
 * @param stopFile where the task can read why it is being stopped
 */
public record Start(
    String id,
    Command command,
    String mark,
    Cgroup cgroup,
    Path output,
    long outputBytes,
    long graceMillis,
    @Nullable TimeLimit timeLimit,
    CutOff cutOff,
    @Nullable Container container,
    @Nullable OutputFile file,
    @Nullable Warning warning,
    boolean stdin,
    @Nullable Path stopFile) {
  /** The variable that serves as the mark, since each attempt has a path of its own there. */
  public static final String MARK = "CANDOR_CHECKPOINT";

  /**
   * A task's container.
   *
   * @param folder where the task runs
   * @param idFile where the runtime writes the container's id
   */
  public record Container(String folder, Path idFile, Remover remover) {}

  /** What becomes of it before the server may replace it. */
  public enum CutOff {
    KEEP,
    PAUSE,
    STOP
  }

  /** With the sentence for an attempt that reaches it. */
  public record TimeLimit(long millis, String message) {
    public KeeperMessage addTo(KeeperMessage other) {
      return other.with("time_limit", millis).with("time_message", message);
    }

    static @Nullable TimeLimit of(KeeperMessage message) {
      return message.find(
          "time_limit",
          millis -> new TimeLimit(Long.parseLong(millis), message.text("time_message")));
    }
  }

  /** A signal for so long before its time limit, and for when it is displaced or drained. */
  public record Warning(int signal, long beforeMillis, boolean mainOnly) {}

  /** All that is needed once it runs. A command and its variables can take megabytes. */
  Start withoutWords() {
    Command brief =
        new Command(
            List.of(command.arguments().getFirst()),
            Exports.NONE,
            command.folder(),
            command.account(),
            Limits.NONE,
            command.expendable());
    return new Start(
        id,
        brief,
        mark,
        cgroup,
        output,
        outputBytes,
        graceMillis,
        timeLimit,
        cutOff,
        container,
        file,
        warning,
        stdin,
        stopFile);
  }

  public KeeperMessage message() {
    KeeperMessage message =
        new KeeperMessage(KeeperMessage.Kind.START)
            .with("id", id)
            .withAll("argument", command.arguments())
            .with("exports", command.environment().script())
            .withAll("variable", command.environment().unusual())
            .with("folder", command.folder())
            .with("umask", command.limits().umask())
            .with("expendable", command.expendable())
            .with("mark", mark)
            .withAll("cgroup", cgroup.words())
            .with("output", output)
            .with("output_bytes", outputBytes)
            .with("grace", graceMillis)
            .with("stdin", stdin)
            .with("stop_file", stopFile)
            .with("cut_off", cutOff);
    command.limits().soft().forEach((name, limit) -> message.with("limit", name + "=" + limit));
    addAccount(message, "", command.account());
    if (file != null) {
      message
          .with("file", file.path())
          .with("file_folder", file.folder())
          .with("file_umask", file.umask())
          .with("file_fresh", file.fresh());
      addAccount(message, "file_", file.account());
    }
    if (timeLimit != null) {
      timeLimit.addTo(message);
    }
    if (warning != null) {
      message
          .with("warn", warning.signal())
          .with("warn_before", warning.beforeMillis())
          .with("warn_main", warning.mainOnly());
    }
    return container == null
        ? message
        : container
            .remover()
            .addTo(
                message
                    .with("container_folder", container.folder())
                    .with("container_id", container.idFile()));
  }

  static Start of(KeeperMessage message) {
    SortedMap<String, Long> soft = new TreeMap<>();
    message.pairs("limit").forEach((name, limit) -> soft.put(name, Long.valueOf(limit)));
    return new Start(
        message.text("id"),
        new Command(
            message.all("argument"),
            new Exports(message.text("exports"), message.all("variable")),
            message.text("folder"),
            account(message, ""),
            new Limits(message.find("umask"), soft),
            message.flag("expendable")),
        message.text("mark"),
        Cgroup.of(message.all("cgroup")),
        Path.of(message.text("output")),
        message.number("output_bytes"),
        message.number("grace"),
        TimeLimit.of(message),
        CutOff.valueOf(message.text("cut_off")),
        message.find(
            "container_folder",
            folder ->
                new Container(
                    folder,
                    Path.of(message.text("container_id")),
                    Objects.requireNonNull(Remover.of(message)))),
        message.find(
            "file",
            path ->
                new OutputFile(
                    path,
                    message.text("file_folder"),
                    account(message, "file_"),
                    message.find("file_umask"),
                    message.flag("file_fresh"))),
        message.find(
            "warn",
            signal ->
                new Warning(
                    Integer.parseInt(signal),
                    message.number("warn_before"),
                    message.flag("warn_main"))),
        message.flag("stdin"),
        message.find("stop_file", Path::of));
  }

  private static void addAccount(KeeperMessage message, String prefix, @Nullable Account account) {
    if (account != null) {
      message
          .with(prefix + "account", account.name())
          .with(prefix + "uid", account.uid())
          .with(prefix + "gid", account.gid())
          .with(prefix + "home", account.home())
          .with(prefix + "shell", account.shell());
    }
  }

  private static @Nullable Account account(KeeperMessage message, String prefix) {
    return message.find(
        prefix + "account",
        name ->
            new Account(
                name,
                (int) message.number(prefix + "uid"),
                (int) message.number(prefix + "gid"),
                message.text(prefix + "home"),
                message.text(prefix + "shell")));
  }
}
