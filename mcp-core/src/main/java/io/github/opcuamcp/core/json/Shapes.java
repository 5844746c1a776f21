package io.github.opcuamcp.core.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.tool.Bounds;
import io.github.opcuamcp.core.tool.JsonTypes;
import io.github.opcuamcp.core.tool.Size;
import io.github.opcuamcp.core.tool.TextForm;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the shape of a declared type. */
final class Shapes {
  // Shapes derive from declarations alone, and a ClassValue lets a redeployed class go.
  private static final ClassValue<Shape> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return create(type, null);
        }
      };

  private Shapes() {}

  static Shape of(Class<?> type) {
    // A value kept on a JDK class would pin this class loader.
    return type.isRecord() || type.isEnum() ? BY_CLASS.get(type) : create(type, null);
  }

  static Shape of(Type type, RecordComponent component) {
    return of(type, component, component.getAnnotation(Size.class));
  }

  private static Shape of(Type type, RecordComponent component, @Nullable Size size) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      if (generic.getRawType() == List.class) {
        return new ContainerShapes.ListShape(of(arguments[0], component, null), size);
      } else if (generic.getRawType() == Map.class && arguments[0] == String.class) {
        return new ContainerShapes.MapShape(of(arguments[1], component, null));
      }
    } else if (type == String.class) {
      return new ScalarShapes.StringShape(size);
    } else if (type instanceof Class<?> plain) {
      return plain.isRecord() || plain.isEnum() ? of(plain) : create(plain, component);
    }
    throw unsupported(type, component);
  }

  private static Shape create(Class<?> type, @Nullable RecordComponent component) {
    Bounds bounds = component == null ? null : component.getAnnotation(Bounds.class);
    Class<?> boxed = MethodType.methodType(type).wrap().returnType();
    if (type == String.class) {
      return new ScalarShapes.StringShape(null);
    } else if (boxed == Boolean.class) {
      return new ScalarShapes.BooleanShape();
    } else if (boxed == Integer.class
        || boxed == Long.class
        || boxed == Double.class
        || type == BigDecimal.class) {
      return new NumberShape(boxed, bounds);
    } else if (type == Instant.class) {
      return new ScalarShapes.InstantShape();
    } else if (type.isAnnotationPresent(TextForm.class)) {
      return ScalarShapes.ParsedShape.of(type);
    } else if (type.isEnum()) {
      return ScalarShapes.EnumShape.of(type);
    } else if (type == ObjectNode.class) {
      return new ContainerShapes.FreeShape(List.of("object"));
    } else if (type == JsonNode.class) {
      JsonTypes types = component == null ? null : component.getAnnotation(JsonTypes.class);
      return new ContainerShapes.FreeShape(types == null ? List.of() : List.of(types.value()));
    } else if (type.isRecord()) {
      return new RecordShape(type);
    } else if (type.isSealed()) {
      return new SealedShape(type);
    }
    throw unsupported(type, component);
  }

  private static IllegalStateException unsupported(Type type, @Nullable RecordComponent component) {
    String where =
        component == null
            ? ""
            : " of " + component.getDeclaringRecord().getName() + "." + component.getName();
    return new IllegalStateException(
        "Type "
            + type.getTypeName()
            + where
            + " has no JSON form; RecordCodec lists those that do");
  }
}
