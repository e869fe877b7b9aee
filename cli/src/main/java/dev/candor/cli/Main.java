package dev.candor.cli;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import java.lang.reflect.Constructor;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.TypeConversionException;

/** Reads the command line, and runs the command that it names. */
public final class Main {
  /** In the order of the help. Each is a {@code Callable<Integer>}, or only has subcommands. */
  private static final List<Class<?>> COMMANDS = List.of();

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(run(Context.system(), arguments));
  }

  /** Runs one command, and returns its exit code. */
  public static int run(Context context, String... arguments) {
    try {
      // "candor help run" means "candor run --help".
      String[] words =
          arguments.length > 0 && arguments[0].equals("help")
              ? Stream.concat(Arrays.stream(arguments).skip(1), Stream.of("--help"))
                  .toArray(String[]::new)
              : arguments;
      return execute(context, parser(context, words.length == 0 ? "" : words[0]).parseArgs(words));
    } catch (Exception | VirtualMachineError | AssertionError fault) {
      return Errors.report(fault, context.err());
    }
  }

  private static int execute(Context context, ParseResult parsed) throws Exception {
    List<CommandLine> path = parsed.asCommandLineList();
    CommandLine command = path.getLast();
    if (path.stream().anyMatch(CommandLine::isUsageHelpRequested)) {
      context.out().line(HelpText.of(command, context.out()));
      return ExitCode.OK;
    }
    if (parsed.isVersionHelpRequested()) {
      context.out().line(parsed.commandSpec().version()[0]);
      return ExitCode.OK;
    }
    if (command.getCommand() instanceof Callable<?> callable) {
      return (Integer) requireNonNull(callable.call());
    }
    context.err().line(HelpText.of(command, context.err()));
    return ExitCode.USAGE;
  }

  private static CommandLine parser(Context context, String first) {
    CommandLine.IFactory factory = factory(context);
    CommandLine parser = new CommandLine(new RootCommand(), factory);
    // Describing every command to the parser would slow each start.
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(type -> type.getAnnotation(Command.class).name().equals(first))
            .toList();
    for (Class<?> type : named.isEmpty() ? COMMANDS : named) {
      parser.addSubcommand(new CommandLine(type, factory));
    }
    return parser
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(Duration.class, explaining(Durations::parse))
        .registerConverter(Resources.class, explaining(Resources::parse));
  }

  private static <T> ITypeConverter<T> explaining(Function<String, T> reader) {
    return text -> {
      try {
        return reader.apply(text);
      } catch (IllegalArgumentException refusal) {
        throw new TypeConversionException(refusal.getMessage());
      }
    };
  }

  private static CommandLine.IFactory factory(Context context) {
    return new CommandLine.IFactory() {
      @Override
      public <K> K create(Class<K> type) throws Exception {
        try {
          Constructor<K> constructor = type.getDeclaredConstructor(Context.class);
          constructor.setAccessible(true);
          return constructor.newInstance(context);
        } catch (NoSuchMethodException _) {
          return CommandLine.defaultFactory().create(type);
        }
      }
    };
  }
}
