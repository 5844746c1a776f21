package io.github.opcuamcp.core.internal.tools.machine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.address.NodeAddress;
import io.github.opcuamcp.core.internal.ua.event.AlarmState;
import io.github.opcuamcp.core.tool.Doc;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One machine's overview. What the server does not give is absent or unknown, never a default. */
record Machine(
    NodeAddress nodeId,
    String name,
    @Doc("The name of its object type.") Optional<String> type,
    @Doc("The companion specifications that it follows.") List<String> models,
    ObjectNode identification,
    @Doc("By the standard's name, or unknown.") String state,
    @Doc("The part of the model that state comes from.") Optional<String> stateSource,
    @Doc("By the standard's name, or unknown.") String mode,
    @Doc("Null if the machine does not say.") @Nullable JsonNode job,
    ObjectNode counters,
    @Doc("The most severe that are active or need attention. Null if that is not known.")
        @Nullable List<AlarmState> alarms,
    @Doc("How many there are in all.") Optional<Integer> alarmCount,
    @Doc("Whatever else its models say.") Optional<JsonNode> details,
    @Doc("The state of each state machine, by path, where no table gives one.")
        Optional<Map<String, String>> stateMachines,
    Optional<String> note,
    Optional<List<String>> warnings,
    @Doc("Present if several servers were asked.") Optional<String> sessionName) {}
