package dev.candor.cli;

import dev.candor.cli.terminal.Output;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.UsageMessageSpec;

/**
 * Lays out {@code --help}. A command's {@code header} lines are its examples, which come first, and
 * the first line of its {@code description} sums it up in the list of commands.
 */
final class HelpText {
  private static final int WIDEST = 100;
  private static final int NARROWEST = 60;

  private HelpText() {}

  static String of(CommandLine command, Output output) {
    UsageMessageSpec usage = command.getCommandSpec().usageMessage();
    usage
        .width(output.isTerminal() ? Math.clamp(output.columns(), NARROWEST, WIDEST) : WIDEST)
        .longOptionsMaxWidth(26)
        .abbreviateSynopsis(true)
        .sortOptions(false)
        .headerHeading("@|bold Examples:|@%n")
        .synopsisHeading("%n@|bold Usage:|@ ")
        .descriptionHeading("%n")
        .parameterListHeading("%n@|bold Arguments:|@%n")
        .optionListHeading("%n@|bold Options:|@%n")
        .commandListHeading("%n@|bold Commands:|@%n");
    usage
        .sectionMap()
        .put(UsageMessageSpec.SECTION_KEY_HEADER, _ -> String.join("\n", usage.header()).indent(2));
    usage.sectionMap().put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST, HelpText::commands);
    return command
        .getUsageMessage(
            new Help.ColorScheme.Builder(output.hasColour() ? Help.Ansi.ON : Help.Ansi.OFF)
                .commands(Help.Ansi.Style.bold)
                .options(Help.Ansi.Style.fg_cyan)
                .parameters(Help.Ansi.Style.fg_cyan)
                .build())
        .stripTrailing();
  }

  private static String commands(Help help) {
    StringBuilder list = new StringBuilder();
    help.subcommands()
        .forEach(
            (name, command) ->
                list.append(
                    "  %-16s%s\n"
                        .formatted(name, command.commandSpec().usageMessage().description()[0])));
    return list.toString();
  }
}
