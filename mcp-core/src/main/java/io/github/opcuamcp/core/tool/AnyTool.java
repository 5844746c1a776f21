package io.github.opcuamcp.core.tool;

import com.google.inject.TypeLiteral;
import java.lang.reflect.ParameterizedType;

/**
 * What {@link Tool} and {@link ChangeTool} share.
 *
 * @param <A> the argument record, which gives the input schema and its validation
 * @param <R> the result record, or a sealed interface of records, which gives the output schema
 */
public sealed interface AnyTool<A, R> permits Tool, ChangeTool {
  ToolSpec spec();

  /** The argument record. A generic tool, whose class does not name it, overrides this. */
  default Class<A> argumentType() {
    return typeArgument(0);
  }

  /** The result type. A generic tool, whose class does not name it, overrides this. */
  default Class<R> resultType() {
    return typeArgument(1);
  }

  @SuppressWarnings("unchecked") // The class is read from the very declaration that binds T.
  private <T> Class<T> typeArgument(int index) {
    if (TypeLiteral.get(getClass()).getSupertype(AnyTool.class).getType()
            instanceof ParameterizedType declared
        && declared.getActualTypeArguments()[index] instanceof Class<?> type) {
      return (Class<T>) type;
    }
    throw new IllegalStateException(
        getClass().getName() + " must name its records, or override argumentType and resultType");
  }
}
