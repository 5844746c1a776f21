package io.github.opcuamcp.schema;

import com.google.inject.Binder;
import com.google.inject.multibindings.OptionalBinder;
import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.internal.pack.CoreVersion;
import io.github.opcuamcp.schema.format.SchemaFormat;
import io.github.opcuamcp.schema.format.SchemaGenerator;
import io.github.opcuamcp.schema.format.SchemaGenerators;
import io.github.opcuamcp.schema.internal.tools.SchemaTools;
import io.github.opcuamcp.schema.model.SchemaLimits;
import io.github.opcuamcp.schema.model.TypeResolver;
import io.github.opcuamcp.schema.nodeset.NodeSets;

/**
 * The profile {@code schemas}. Its parts are the defaults; a host with Guice may also replace
 * {@link SchemaLimits}, {@link TypeResolver} and {@link SchemaGenerators} through {@link
 * ToolBinder#replace}.
 *
 * @param resolver the source {@code Registered}, beside the types of namespace 0
 */
public record SchemaPack(SchemaLimits limits, TypeResolver resolver, SchemaGenerators generators)
    implements Pack {
  /** The highest limits, the types of namespace 0, and the built-in generators. */
  public SchemaPack() {
    this(SchemaLimits.CEILING, TypeResolver.none(), SchemaGenerators.builtIn());
  }

  public SchemaPack withLimits(SchemaLimits other) {
    return new SchemaPack(other, resolver, generators);
  }

  /** Registers types, such as those of {@link NodeSets#read}. */
  public SchemaPack withResolver(TypeResolver other) {
    return new SchemaPack(limits, other, generators);
  }

  /** Replaces the generator of one format. */
  public SchemaPack withGenerator(SchemaFormat format, SchemaGenerator generator) {
    return new SchemaPack(limits, resolver, generators.with(format, generator));
  }

  @Override
  public void configure(Binder binder) {
    CoreVersion.requireSame(SchemaPack.class);
    OptionalBinder.newOptionalBinder(binder, SchemaLimits.class).setDefault().toInstance(limits);
    OptionalBinder.newOptionalBinder(binder, TypeResolver.class).setDefault().toInstance(resolver);
    OptionalBinder.newOptionalBinder(binder, SchemaGenerators.class)
        .setDefault()
        .toInstance(generators);
    SchemaTools.bind(binder, ToolBinder.in(binder, "schemas").withSessions());
  }
}
