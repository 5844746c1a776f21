package io.github.opcuamcp.core.internal.tools.change;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.tool.Decision;
import io.github.opcuamcp.core.tool.Doc;
import io.github.opcuamcp.core.tool.ErrorKind;
import io.github.opcuamcp.core.tool.MayFail;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolException;
import io.github.opcuamcp.core.value.Statuses;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;

/** The reply of {@code WriteValues}. OPC UA has no transactions, so it can be a partial failure. */
record WriteOutcome(
    boolean dryRun,
    @Doc("How many writes the server took.") int written,
    @Doc("In the order of writes.") List<Item> results,
    @Doc("In a dry run: whether the policy permits all. Approval may still be needed.")
        Optional<Boolean> permitted,
    @Doc("Present with isError: service, or outcome_unknown.") Optional<String> kind,
    Optional<String> message,
    @Doc("After a partial failure: the arguments that put the old values back.")
        Optional<Undo> undo,
    @Doc("With snapshot: the rows that needed or got no write.") Optional<Restore.Summary> snapshot)
    implements MayFail {

  record Item(
      NodeAddress nodeId,
      @Doc("Only Good is a success. Absent in a dry run.") Optional<String> statusCode,
      Optional<JsonNode> oldValue,
      @Doc("Present if the old value was not Good.") Optional<String> oldStatusCode,
      Optional<JsonNode> newValue,
      @Doc("What the node held just after the request.") Optional<JsonNode> readBack,
      Optional<String> unit,
      Optional<Boolean> permitted,
      Optional<String> note) {
    static Item of(
        CheckedWrite write,
        Optional<String> status,
        Optional<JsonNode> readBack,
        Optional<Boolean> permitted,
        Optional<String> note) {
      return new Item(
          NodeAddress.of(write.variable().node()),
          status,
          write.oldValue(),
          write.oldStatus(),
          Optional.of(write.newValue()),
          readBack,
          write.unit(),
          permitted,
          note);
    }

    Item withoutValues() {
      return new Item(
          nodeId,
          statusCode,
          Optional.empty(),
          oldStatusCode,
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          permitted,
          note);
    }
  }

  record Undo(List<WriteValues.Write> writes, String sessionName) {}

  @Override
  public boolean failed() {
    return kind.isPresent();
  }

  static boolean isUnknown(StatusCode status) {
    return status.isUncertain() || Statuses.isLostAnswer(status);
  }

  static WriteOutcome previewed(List<CheckedWrite> writes, List<Decision> decisions) {
    List<Item> items =
        Streams.zip(
                writes.stream(),
                decisions.stream(),
                (write, decision) ->
                    Item.of(
                        write,
                        Optional.empty(),
                        Optional.empty(),
                        Optional.of(decision.permitted()),
                        Optional.of(decision.reason()).filter(unused -> !decision.permitted())))
            .toList();
    Optional<Decision> refusal =
        decisions.stream().filter(decision -> !decision.permitted()).findFirst();
    return new WriteOutcome(
        true,
        0,
        items,
        Optional.of(refusal.isEmpty()),
        Optional.empty(),
        refusal.map(Decision::hint),
        Optional.empty(),
        Optional.empty());
  }

  static WriteOutcome sent(
      List<CheckedWrite> writes,
      List<StatusCode> statuses,
      List<Optional<WriteValues.Write>> reversals,
      String session) {
    List<CheckedWrite.ReadBack> back = CheckedWrite.readBack(writes);
    List<Item> items = new ArrayList<>();
    List<WriteValues.Write> undo = new ArrayList<>();
    int written = 0;
    boolean unknown = statuses.stream().anyMatch(WriteOutcome::isUnknown);
    for (int i = 0; i < writes.size(); i++) {
      StatusCode status = statuses.get(i);
      CheckedWrite write = writes.get(i);
      CheckedWrite.ReadBack now = back.get(i);
      unknown |= !status.isGood() && write.showsIn(now);
      items.add(
          Item.of(
              write,
              Optional.of(Statuses.name(status)),
              now.value(),
              Optional.empty(),
              note(write, status, now)));
      if (status.isGood()) {
        written++;
        reversals.get(i).map(reversal -> expecting(reversal, write, now)).ifPresent(undo::add);
      }
    }
    if (written == writes.size()) {
      return new WriteOutcome(
          false,
          written,
          items,
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty());
    }
    String message = "The server took " + written + " of " + writes.size() + " writes. ";
    if (unknown) {
      message +=
          "It is not known whether some others took effect, so there is no undo. Tell the person, and read the variables before any further write.";
    } else if (written == 0) {
      message += "It refused each, and results says why.";
    } else {
      message +=
          "Old and new values are now mixed, and nothing was undone. Tell the person, who can correct the refused values or have undo passed to WriteValues."
              + (undo.size() < written
                  ? " The old values of "
                      + (written - undo.size())
                      + " are not known for sure, so undo cannot put those back."
                  : "");
    }
    return new WriteOutcome(
        false,
        written,
        items,
        Optional.empty(),
        Optional.of(unknown ? ErrorKind.OUTCOME_UNKNOWN : ErrorKind.SERVICE),
        Optional.of(message),
        unknown || undo.isEmpty() ? Optional.empty() : Optional.of(new Undo(undo, session)),
        Optional.empty());
  }

  private static Optional<String> note(
      CheckedWrite write, StatusCode status, CheckedWrite.ReadBack now) {
    if (status.value() == StatusCodes.Good_CompletesAsynchronously) {
      return Optional.of(
          "The server has only queued the write, and will not say whether the device took it. Read the variable again.");
    } else if (status.isGood()) {
      return now.note();
    }
    return write.showsIn(now)
        ? Optional.of(
            "The server did not report success, and yet the variable now holds the new value.")
        : Optional.of(Statuses.description(status)).filter(text -> !text.isEmpty());
  }

  /**
   * A device that scales or clamps holds another value than it was sent, and an undo that expected
   * the sent one would be refused whole. One that still shows its old value may only lag.
   */
  private static WriteValues.Write expecting(
      WriteValues.Write reversal, CheckedWrite write, CheckedWrite.ReadBack now) {
    try {
      return now.moved()
          .filter(unused -> !write.showsIn(now))
          .flatMap(write::asArgument)
          .map(
              held -> new WriteValues.Write(reversal.nodeId(), reversal.value(), Optional.of(held)))
          .orElse(reversal);
    } catch (ToolException e) {
      // The writes are made, and their results must reach the caller.
      return reversal;
    }
  }

  /** Long values must not hide which writes were made. */
  WriteOutcome within(ToolCall call) {
    if (call.sizeOf(this) <= call.replyBudget()) {
      return this;
    }
    WriteOutcome lean =
        lean("The values are left out of results, as they pass the reply limit.", undo);
    return call.sizeOf(lean) <= call.replyBudget() || undo.isEmpty()
        ? lean
        : lean(
            "The values and undo pass the reply limit and are left out; the audit log has the old values.",
            Optional.empty());
  }

  private WriteOutcome lean(String remark, Optional<Undo> kept) {
    return new WriteOutcome(
        dryRun,
        written,
        results.stream().map(Item::withoutValues).toList(),
        permitted,
        kind,
        Optional.of(message.map(text -> text + " ").orElse("") + remark),
        kept,
        snapshot);
  }

  static WriteOutcome nothingToWrite(boolean dryRun) {
    return new WriteOutcome(
        dryRun,
        0,
        List.of(),
        Optional.empty(),
        Optional.empty(),
        Optional.of("Nothing was sent, as no value that can be put back differs."),
        Optional.empty(),
        Optional.empty());
  }

  WriteOutcome with(Optional<Restore.Summary> summary) {
    return new WriteOutcome(dryRun, written, results, permitted, kind, message, undo, summary);
  }
}
