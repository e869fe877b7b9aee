package dev.candor.cli;

import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

@Command(
    name = "candor",
    header = {
      "candor run --local examples/pipeline.yaml",
      "candor up",
      "candor submit --count 8 --cpu 2 -- python train.py",
      "candor why 1"
    },
    description = "A batch scheduler that gives a true reason for every wait and every end.",
    footer = "%nRun 'candor COMMAND --help' for a command's examples and options.",
    versionProvider = RootCommand.class)
final class RootCommand implements IVersionProvider {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      order = 1,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  @Override
  public String[] getVersion() {
    String number = RootCommand.class.getPackage().getImplementationVersion();
    return new String[] {"candor " + Objects.requireNonNullElse(number, "(not packaged)")};
  }
}
