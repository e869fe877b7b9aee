package dev.candor.cli.command;

import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Coded;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import java.util.function.Function;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Readers of arguments whose refusals speak to the user. */
public final class Converters {
  private Converters() {}

  /** A job's id, or the name of a node, user or cluster. */
  public static final class Name implements ITypeConverter<String> {
    @Override
    public String convert(String text) throws Exception {
      return of(Names::dotted).convert(text);
    }
  }

  /** A queue, with those above it. */
  public static final class QueuePath implements ITypeConverter<String> {
    @Override
    public String convert(String text) throws Exception {
      return of(Names::path).convert(text);
    }
  }

  /** A whole number from 0. */
  public static final class FromZero implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return number(text, 0);
    }
  }

  /** A whole number from 1. */
  public static final class FromOne implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return number(text, 1);
    }
  }

  /** A number of bytes, such as 256Mi. */
  public static final class Size implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) throws Exception {
      return of(size -> Quantities.parse(Resources.MEMORY, size)).convert(text);
    }
  }

  /** Wraps a reader whose {@link IllegalArgumentException} holds a sentence for the user. */
  public static <T> ITypeConverter<T> of(Function<String, T> reader) {
    return text -> {
      try {
        return reader.apply(text);
      } catch (IllegalArgumentException refusal) {
        throw new TypeConversionException(refusal.getMessage());
      }
    };
  }

  public static <E extends Enum<E> & Coded> ITypeConverter<E> choice(Class<E> type) {
    return text ->
        Coded.find(type, text)
            .orElseThrow(
                () ->
                    new TypeConversionException(
                        Words.quote(text)
                            + " is unknown; "
                            + Words.suggest(text, Coded.codes(type))));
  }

  private static int number(String text, int least) {
    if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least) {
      throw new TypeConversionException(
          Words.quote(text) + " is not a whole number from " + least + " to 999999999");
    }
    return Integer.parseInt(text);
  }
}
