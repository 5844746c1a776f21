package io.github.opcuamcp.core;

import com.google.inject.Binder;
import com.google.inject.Provider;
import com.google.inject.Scopes;
import com.google.inject.binder.LinkedBindingBuilder;
import com.google.inject.multibindings.Multibinder;
import com.google.inject.multibindings.OptionalBinder;
import io.github.opcuamcp.core.approval.ApprovalInbox;
import io.github.opcuamcp.core.approval.Approver;
import io.github.opcuamcp.core.audit.AuditSink;
import io.github.opcuamcp.core.call.ToolFilter;
import io.github.opcuamcp.core.internal.tools.connection.Connect;
import io.github.opcuamcp.core.internal.tools.connection.Disconnect;
import io.github.opcuamcp.core.internal.tools.connection.GetConnectionStatus;
import io.github.opcuamcp.core.internal.tools.connection.GetEndpoints;
import io.github.opcuamcp.core.internal.tools.connection.SessionResources;
import io.github.opcuamcp.core.policy.Policy;
import io.github.opcuamcp.core.service.BackgroundService;
import io.github.opcuamcp.core.session.LentSession;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.settings.CoreSettings;
import io.github.opcuamcp.core.signal.HistorySource;
import io.github.opcuamcp.core.tool.AnyTool;
import io.github.opcuamcp.core.tool.Prompt;
import io.github.opcuamcp.core.tool.Resource;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;

/** Adds tools, resources and prompts to the tool set, from a Guice module. */
public final class ToolBinder {
  private final Binder binder;
  private final String profile;
  private final Multibinder<Contribution> contributions;

  private ToolBinder(Binder binder, String profile) {
    this.binder = binder.skipSources(ToolBinder.class);
    this.profile = profile.toLowerCase(Locale.ROOT);
    binder.install(new CoreModule());
    contributions = Multibinder.newSetBinder(this.binder, Contribution.class);
  }

  /** Binds under a profile, which may be a new one. */
  public static ToolBinder in(Binder binder, String profile) {
    return new ToolBinder(binder, profile);
  }

  /**
   * Replaces a default: {@link CoreSettings}, {@link Policy}, {@link Approver}, {@link AuditSink},
   * {@link ApprovalInbox}, {@link Clock}, or one that a pack names.
   */
  public static <T> LinkedBindingBuilder<T> replace(Binder binder, Class<T> type) {
    return OptionalBinder.newOptionalBinder(binder, type).setBinding();
  }

  /** Adds a filter around every tool. Filters run in the order of their binding. */
  public static LinkedBindingBuilder<ToolFilter> filter(Binder binder) {
    return Multibinder.newSetBinder(binder, ToolFilter.class).addBinding();
  }

  /** Lends the tools a session that the host owns. */
  public static void lend(Binder binder, LentSession session) {
    Multibinder.newSetBinder(binder, LentSession.class).addBinding().toInstance(session);
  }

  public ToolBinder tool(Class<? extends AnyTool<?, ?>> type) {
    return add(type, List::of);
  }

  public ToolBinder tool(AnyTool<?, ?> tool) {
    return contribute(tool, () -> List.of(tool));
  }

  public ToolBinder group(Class<? extends ToolGroup> type) {
    return add(type, ToolGroup::tools);
  }

  public ToolBinder resource(Class<? extends Resource> type) {
    return add(type, List::of);
  }

  public ToolBinder prompt(Prompt prompt) {
    return contribute(prompt, () -> List.of(prompt));
  }

  public ToolBinder configuration(Class<? extends ConfigurationSection> type) {
    return add(type, List::of);
  }

  /** Adds a source that every history tool reads. */
  public ToolBinder source(Class<? extends HistorySource> type) {
    return add(type, List::of);
  }

  public ToolBinder source(HistorySource source) {
    return contribute(source, () -> List.of(source));
  }

  /** Adds work that runs from {@link ToolSet#start} until the tool set closes. */
  public ToolBinder service(Class<? extends BackgroundService> type) {
    return add(type, List::of);
  }

  /** Brings the connection tools with this profile, for a pack that uses {@link Sessions}. */
  public ToolBinder withSessions() {
    return tool(GetEndpoints.class)
        .tool(Connect.class)
        .tool(Disconnect.class)
        .tool(GetConnectionStatus.class)
        .resource(SessionResources.All.class)
        .resource(SessionResources.One.class)
        .resource(SessionResources.Namespaces.class);
  }

  private <T> ToolBinder add(Class<T> type, Function<T, List<?>> items) {
    binder.bind(type).in(Scopes.SINGLETON);
    Provider<T> provider = binder.getProvider(type);
    return contribute(type, () -> items.apply(provider.get()));
  }

  private ToolBinder contribute(Object identity, Supplier<List<?>> items) {
    contributions.addBinding().toInstance(new Contribution(profile, identity, items));
    return this;
  }
}
