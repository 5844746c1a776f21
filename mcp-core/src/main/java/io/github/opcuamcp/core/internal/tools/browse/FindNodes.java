package io.github.opcuamcp.core.internal.tools.browse;

import com.google.common.collect.Lists;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.platform.reply.ReplyRoom;
import io.github.opcuamcp.core.session.Sessions;
import io.github.opcuamcp.core.session.UaSession;
import io.github.opcuamcp.core.tool.Bounds;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.IgnoreCase;
import io.github.opcuamcp.core.tool.JsonName;
import io.github.opcuamcp.core.tool.Size;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.tool.ToolSpec;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.enumerated.NodeClass;

/** The tool {@code FindNodes}. */
public final class FindNodes implements Tool<FindNodes.Arguments, FindNodes.Result> {
  private static final int BATCH = 1000;

  /** What is left of the deadline when the walk pauses, for the last request and the ranking. */
  private static final Duration RESERVE = Duration.ofSeconds(12);

  @IgnoreCase
  enum Kind {
    @JsonName("Object")
    OBJECT,
    @JsonName("Variable")
    VARIABLE,
    @JsonName("Method")
    METHOD,
    @JsonName("ObjectType")
    OBJECT_TYPE,
    @JsonName("VariableType")
    VARIABLE_TYPE,
    @JsonName("ReferenceType")
    REFERENCE_TYPE,
    @JsonName("DataType")
    DATA_TYPE,
    @JsonName("View")
    VIEW;

    boolean is(NodeClass nodeClass) {
      return name().replace("_", "").equalsIgnoreCase(nodeClass.name());
    }
  }

  record Arguments(
      @Doc(
              "Words that all occur somewhere in the node's path, in any case, such as: line 2 oven temperature.")
          @Size(min = 1, max = 500)
          String query,
      @Doc("Search below this node. Default: Objects, or Types for a type's nodeClass.")
          Optional<NodeAddress> nodeId,
      @Doc("Only nodes of this class.") Optional<Kind> nodeClass,
      @Doc("Most matches.") @Bounds(min = 1, max = 10_000) @Default("20") int maxResults,
      @Doc("Omit if there is only one.") Optional<String> sessionName) {
    Arguments {
      if (query.isBlank() || NameSearch.words(query).size() > NameSearch.MAX_WORDS) {
        throw ToolException.invalidArgument(
            "query", "must have 1 to " + NameSearch.MAX_WORDS + " words");
      }
    }

    NodeAddress start() {
      return nodeId.orElse(
          NodeAddress.standard(
              nodeClass
                  .map(kind -> kind == Kind.VIEW ? 87 : kind.name().endsWith("TYPE") ? 86 : 85)
                  .orElse(85)));
    }
  }

  record Match(
      String nodeId,
      @Doc("Browse names from the start node down.") String browsePath,
      String displayName,
      String nodeClass) {}

  record Result(
      @Doc("Best first.") List<Match> matches,
      @Doc("True if every node was searched and every match is listed.") boolean complete,
      int totalMatches,
      @Doc("Why it is not complete, and how to go on.") Optional<List<String>> warnings) {}

  private final Sessions sessions;

  @Inject
  FindNodes(Sessions sessions) {
    this.sessions = sessions;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.readOnly(
            "FindNodes",
            "Find nodes",
            "Finds nodes by the words that a person would use, and gives their NodeIds. Start here when you know a name but not an id.")
        .withTimeout(Duration.ofSeconds(40));
  }

  @Override
  public Result call(Arguments arguments, ToolCall call) {
    UaSession session = sessions.borrow(arguments.sessionName(), call);
    NodeId start = session.resolve(arguments.start(), "nodeId");
    Walk walk = Walks.of(session).recentOrNew(start, Integer.MAX_VALUE);
    return walk.locked(
        call,
        () -> {
          while (walk.canAdvance()
              && (walk.steps().isEmpty() || call.remaining().compareTo(RESERVE) > 0)) {
            walk.advance(session, BATCH);
            Walks.of(session).keep(start, Integer.MAX_VALUE, walk);
            call.progress(walk.steps().size(), null, "nodes indexed");
          }
          List<NameSearch.Hit> hits =
              new NameSearch(arguments.query())
                  .rank(
                      walk,
                      step ->
                          arguments.nodeClass().map(kind -> kind.is(step.nodeClass)).orElse(true));
          List<String> warnings = new ArrayList<>(walk.warnings());
          if (walk.canAdvance()) {
            warnings.add(
                "Only the first "
                    + walk.steps().size()
                    + " nodes were searched. Repeat the call to search on, or start lower down with nodeId.");
          }
          var room = new ReplyRoom(call, 200L + call.sizeOf(warnings));
          List<Match> matches =
              room.fit(
                  Lists.transform(
                      hits.subList(0, Math.min(hits.size(), arguments.maxResults())),
                      hit ->
                          new Match(
                              hit.step().nodeId,
                              hit.path(),
                              hit.step().displayName,
                              hit.step().nodeClass.name())));
          if (matches.size() < hits.size()) {
            warnings.add(
                "More nodes match. Add a word, or give nodeClass or nodeId"
                    + (room.omitted() > 0 ? "." : ", or raise maxResults."));
          }
          return new Result(
              matches,
              warnings.isEmpty(),
              hits.size(),
              Optional.of(warnings).filter(list -> !list.isEmpty()));
        });
  }
}
