package dev.candor.cli.jobs;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Converters;
import dev.candor.cli.connect.ClientCommand;
import dev.candor.cli.terminal.Style;
import dev.candor.cli.terminal.Table;
import dev.candor.model.api.WhyView;
import dev.candor.model.job.WaitReason;
import dev.candor.model.text.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(
    name = "why",
    header = "candor why 41",
    description = "Say why a job waits, and what stands in its way.")
public final class WhyCommand extends ClientCommand {
  @Parameters(paramLabel = "JOB", converter = Converters.Name.class, description = "The job's id.")
  private String id = "";

  WhyCommand(Context context) {
    super(context);
  }

  @Override
  public Integer call() {
    print(client().why(id), this::show);
    return ExitCode.OK;
  }

  private void show(WhyView why) {
    WaitReason reason = why.reason();
    Table table =
        new Table()
            .field("job", Style.BOLD.of(why.job()))
            .field("state", JobWords.style(why.state()).of(why.state().code()))
            .field("reason", reason == null ? null : Style.YELLOW.of(reason.code()))
            .field(reason == null ? "now" : "because", why.message());
    why.notes().forEach(note -> table.field("note", note));
    table
        .field("kept for", why.forJob() == null ? null : "job " + why.forJob())
        .field(
            "blockers",
            why.blockers().isEmpty()
                ? null
                : (why.blockers().size() == 1 ? "job " : "jobs ") + Words.list(why.blockers()))
        .field(
            "position",
            why.position() == null ? null : why.position() + " among the ready jobs of its queue")
        .field("nodes", reason == null ? null : JobWords.counts(why.nodes()))
        .field("waited", JobWords.waited(why.waitedSeconds()))
        .print(context.out());
  }
}
