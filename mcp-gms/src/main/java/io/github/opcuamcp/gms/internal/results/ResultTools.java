package io.github.opcuamcp.gms.internal.results;

import com.google.inject.Binder;
import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.call.Reply;
import io.github.opcuamcp.core.call.ToolFilter;
import io.github.opcuamcp.gms.internal.CommonArguments;
import java.util.Set;
import java.util.function.Supplier;

/** Binds the tools of this package. */
public final class ResultTools {
  private ResultTools() {}

  public static void bind(Binder binder, ToolBinder tools) {
    tools.tool(ReadResults.class).tool(DownloadResult.class).tool(AcknowledgeResults.class);
    ToolBinder.filter(binder).toInstance(ResultTools::refuseNullQuery);
  }

  /**
   * Elsewhere null counts as left out. A query that came out as null must not select everything.
   */
  private static Reply refuseNullQuery(ToolFilter.Invocation invocation, Supplier<Reply> next) {
    if (invocation.arguments().path("query").isNull()
        && Set.of("gms_read_results", "gms_analyze_results").contains(invocation.spec().name())) {
      throw CommonArguments.invalid("query", "must be an object; leave it out for no filter");
    }
    return next.get();
  }
}
