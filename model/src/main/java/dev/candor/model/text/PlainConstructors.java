package dev.candor.model.text;

import java.lang.reflect.Constructor;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.deser.ValueInstantiators;
import tools.jackson.databind.deser.std.StdValueInstantiator;
import tools.jackson.databind.introspect.AnnotatedConstructor;

/**
 * Has Jackson call records' constructors by reflection. Its own way is a chain of method handles,
 * for which the JVM generates dozens of classes that no cache holds: a fifth of a command's time.
 */
final class PlainConstructors extends ValueInstantiators.Base {
  @Override
  public ValueInstantiator modifyValueInstantiator(
      DeserializationConfig config, BeanDescription.Supplier type, ValueInstantiator usual) {
    return usual instanceof StdValueInstantiator standard
            && standard.getWithArgsCreator() instanceof AnnotatedConstructor creator
        ? new Reflective(standard, creator.getAnnotated())
        : usual;
  }

  private static final class Reflective extends StdValueInstantiator {
    private final Constructor<?> constructor;

    Reflective(StdValueInstantiator usual, Constructor<?> constructor) {
      super(usual);
      this.constructor = constructor;
    }

    @Override
    public Object createFromObjectWith(DeserializationContext context, Object[] arguments) {
      try {
        return constructor.newInstance(arguments);
      } catch (ReflectiveOperationException | IllegalArgumentException fault) {
        return context.handleInstantiationProblem(
            getValueClass(), arguments, rewrapCtorProblem(context, fault));
      }
    }
  }
}
