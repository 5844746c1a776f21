package io.github.opcuamcp.gms.internal.results;

import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.space.model.ReadLimits;
import io.github.opcuamcp.core.tool.Bounds;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.Size;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.gms.internal.CommonArguments;
import io.github.opcuamcp.gms.internal.GmsCalls;
import io.github.opcuamcp.gms.internal.GmsSession;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;

final class DownloadResult implements Tool<DownloadResult.Arguments, DownloadResult.Result> {
  private static final String LESS = "A file is sent whole or not at all.";

  record Arguments(
      @Doc(SYSTEM) NodeAddress systemNodeId,
      @Doc("Whose file to fetch.") @Size(min = 1, max = 1024) String resultId,
      @Doc("A larger file fails.") @Bounds(min = 1, max = 524_288) @Default("65536")
          int maximumDownloadBytes,
      @Doc("For the whole transfer; at most 50 for a chat client.")
          @Bounds(min = 1, max = 60)
          @Default("30")
          int timeoutSeconds,
      @Doc(BYTES) @Bounds(min = 1024, max = 1_048_576) @Default("131072") int maximumResponseBytes,
      @Doc(SESSION) @Size(min = 1, max = 128) Optional<String> sessionName)
      implements CommonArguments {
    Arguments {
      CommonArguments.checkSystem(systemNodeId);
      CommonArguments.checkText("resultId", resultId);
    }
  }

  record Result(String resultId, int byteCount, String contentBase64) {}

  private final GmsCalls calls;

  @Inject
  DownloadResult(GmsCalls calls) {
    this.calls = calls;
  }

  @Override
  public ToolSpec spec() {
    return ToolSpec.readOnly(
            "gms_download_result",
            "Download a result's file",
            "Fetches the file of a result that has HasTransferableDataOnFile, as base64.")
        .withTimeout(Duration.ofSeconds(70))
        .readingWith(ResultStore.readingMethods());
  }

  @Override
  public Result call(Arguments arguments, ToolCall whole) {
    ToolCall call = new ShorterCall(whole, arguments.timeoutSeconds());
    GmsSession session = calls.open(arguments, call);
    var store = new ResultStore(session, arguments.systemNodeId());
    store.nodes().require("ResultTransfer");
    // Reading stops as soon as the base64 could no longer fit the reply.
    int most = Math.min(arguments.maximumDownloadBytes(), call.replyBudget() / 4 * 3);
    byte[] content =
        store.whileHeld(
            arguments.resultId(),
            () -> ResultFile.read(session, store.nodes(), arguments.resultId(), most, call));
    if (content.length > arguments.maximumDownloadBytes()) {
      throw ReadLimits.exceeded(
          "The file has more than " + arguments.maximumDownloadBytes() + " bytes.",
          "Raise maximumDownloadBytes, up to 524288, and maximumResponseBytes to a third more.");
    } else if (content.length > most) {
      throw GmsCalls.tooLarge(
          "The file has more than " + most + " bytes, which base64 makes a third larger",
          call,
          LESS);
    }
    return GmsCalls.whole(
        new Result(
            arguments.resultId(), content.length, Base64.getEncoder().encodeToString(content)),
        call,
        LESS);
  }
}
