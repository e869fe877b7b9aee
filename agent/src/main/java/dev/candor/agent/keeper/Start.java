package dev.candor.agent.keeper;

import dev.candor.agent.cgroup.Cgroup;
import dev.candor.agent.process.Account;
import dev.candor.agent.process.Command;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that the keeper needs to see an attempt through with no agent.
 *
 * @param mark a NAME=VALUE in the environment of this attempt alone
 * @param output the folder for what it writes, to be made when it first does
 * @param outputBytes how much of each stream to keep
 * @param needsLease whether it must be dead before the server may replace it
 * @param containerFolder where the task runs, if the command is only a container's client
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
    boolean needsLease,
    @Nullable String containerFolder,
    @Nullable Remover remover) {

  /** With the sentence for an attempt that reaches it. */
  public record TimeLimit(long millis, String message) {}

  /** All that is needed once it runs. A command and its variables can take megabytes. */
  Start withoutWords() {
    Command brief =
        new Command(
            List.of(command.arguments().getFirst()),
            new TreeMap<>(),
            command.folder(),
            command.spareFolder(),
            command.account());
    return new Start(
        id,
        brief,
        mark,
        cgroup,
        output,
        outputBytes,
        graceMillis,
        timeLimit,
        needsLease,
        containerFolder,
        remover);
  }

  public Message message() {
    Message message =
        new Message(Message.Kind.START)
            .with("id", id)
            .withAll("argument", command.arguments())
            .withPairs("variable", command.environment())
            .with("folder", command.folder())
            .with("spare_folder", command.spareFolder())
            .with("mark", mark)
            .withAll("cgroup", cgroup.words())
            .with("output", output)
            .with("output_bytes", outputBytes)
            .with("grace", graceMillis)
            .with("needs_lease", needsLease)
            .with("container_folder", containerFolder);
    Account account = command.account();
    if (account != null) {
      message
          .with("account", account.name())
          .with("uid", account.uid())
          .with("gid", account.gid())
          .with("home", account.home())
          .with("shell", account.shell());
    }
    if (timeLimit != null) {
      message.with("time_limit", timeLimit.millis()).with("time_message", timeLimit.message());
    }
    return remover == null ? message : remover.addTo(message);
  }

  static Start of(Message message) {
    Account account =
        message.find(
            "account",
            name ->
                new Account(
                    name,
                    (int) message.number("uid"),
                    (int) message.number("gid"),
                    message.text("home"),
                    message.text("shell")));
    return new Start(
        message.text("id"),
        new Command(
            message.all("argument"),
            message.pairs("variable"),
            message.text("folder"),
            message.find("spare_folder"),
            account),
        message.text("mark"),
        Cgroup.of(message.all("cgroup")),
        Path.of(message.text("output")),
        message.number("output_bytes"),
        message.number("grace"),
        message.find(
            "time_limit",
            millis -> new TimeLimit(Long.parseLong(millis), message.text("time_message"))),
        message.flag("needs_lease"),
        message.find("container_folder"),
        Remover.of(message));
  }
}
