package io.github.opcuamcp.demo.gms;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ubyte;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;

import io.github.opcuamcp.demo.plant.PlantNamespace;
import java.util.List;
import java.util.function.Supplier;
import org.eclipse.milo.opcua.sdk.core.AccessLevel;
import org.eclipse.milo.opcua.sdk.core.Reference;
import org.eclipse.milo.opcua.sdk.server.model.objects.BaseEventTypeNode;
import org.eclipse.milo.opcua.sdk.server.nodes.UaObjectNode;
import org.eclipse.milo.opcua.sdk.server.nodes.UaVariableNode;
import org.eclipse.milo.opcua.stack.core.NodeIds;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.UaException;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.LocalizedText;
import org.eclipse.milo.opcua.stack.core.types.builtin.NodeId;
import org.eclipse.milo.opcua.stack.core.types.builtin.QualifiedName;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.structured.Argument;
import org.eclipse.milo.opcua.stack.core.types.structured.CallMethodResult;
import org.eclipse.milo.opcua.stack.core.types.structured.EUInformation;

/** A node of the cell, under which more can be added. Names are those of {@link Models#name}. */
record Branch(Models models, NodeId id) {
  private NodeId childId(QualifiedName name) {
    return models
        .plant()
        .id(
            id.getIdentifier() instanceof String path
                ? path + "." + name.name()
                : requireNonNull(name.name()));
  }

  Branch object(String name) {
    return object(name, NodeIds.BaseObjectType);
  }

  Branch object(String name, String type) {
    return object(name, models.id(type));
  }

  private Branch object(String text, NodeId type) {
    QualifiedName name = models.name(text);
    UaObjectNode node =
        UaObjectNode.builder(models.plant().context())
            .setNodeId(childId(name))
            .setBrowseName(name)
            .setDisplayName(LocalizedText.english(name.name()))
            .setTypeDefinition(type)
            .build();
    return new Branch(
        models,
        models
            .plant()
            .add(
                id,
                id.getIdentifier() instanceof String ? NodeIds.HasComponent : NodeIds.Organizes,
                node)
            .getNodeId());
  }

  /** Adds a variable, and stays on this node. */
  Branch with(String name, Object value) {
    variable(name, value);
    return this;
  }

  Branch variable(String name, Object value) {
    return variable(name, NodeIds.BaseDataVariableType, value);
  }

  Branch variable(String text, NodeId type, Object value) {
    QualifiedName name = models.name(text);
    var variant = new Variant(value);
    UaVariableNode node =
        new UaVariableNode.UaVariableNodeBuilder(models.plant().context())
            .setNodeId(childId(name))
            .setBrowseName(name)
            .setDisplayName(LocalizedText.english(name.name()))
            .setTypeDefinition(type)
            .setDataType(
                value instanceof EUInformation
                    ? NodeIds.EUInformation
                    : variant.getDataType().orElseThrow().getNodeId())
            .setValueRank(value instanceof Object[] ? 1 : -1)
            .setValue(new DataValue(variant))
            .setAccessLevel(AccessLevel.READ_ONLY)
            .setUserAccessLevel(AccessLevel.READ_ONLY)
            .build();
    boolean property = text.equals("0:EngineeringUnits") || text.equals("0:EnumStrings");
    return new Branch(
        models,
        models
            .plant()
            .add(id, property ? NodeIds.HasProperty : NodeIds.HasComponent, node)
            .getNodeId());
  }

  /** Computes this variable on every read. */
  Branch live(Supplier<Object> value) {
    PlantNamespace.live(models.plant().variableAt(id.getIdentifier().toString()), value);
    return this;
  }

  /** Lets clients subscribe to this object's events. */
  Branch notifier() {
    ((UaObjectNode) models.plant().getNodeManager().getNode(id).orElseThrow())
        .setEventNotifier(ubyte(1));
    return this;
  }

  void method(
      String name, List<Argument> inputs, List<Argument> outputs, PlantNamespace.Action action) {
    // The stock handler decodes structures, and knows no vendor's or companion's types.
    models
        .plant()
        .method(id, models.name(name), inputs, outputs, action)
        .setInvocationHandler(
            (context, request) -> {
              try {
                Variant[] given = requireNonNullElse(request.getInputArguments(), new Variant[0]);
                if (given.length != inputs.size()) {
                  throw new UaException(
                      given.length < inputs.size()
                          ? StatusCodes.Bad_ArgumentsMissing
                          : StatusCodes.Bad_TooManyArguments);
                }
                return new CallMethodResult(StatusCode.GOOD, null, null, action.run(given));
              } catch (UaException e) {
                return new CallMethodResult(e.getStatusCode(), null, null, null);
              } catch (ClassCastException e) {
                return new CallMethodResult(
                    new StatusCode(StatusCodes.Bad_TypeMismatch), null, null, null);
              }
            });
  }

  /** An event, whose fields are its children. It has no parent, so browsing does not find it. */
  static BaseEventTypeNode event(Models models, String name, NodeId type) {
    PlantNamespace plant = models.plant();
    var node =
        new BaseEventTypeNode(
            plant.context(),
            plant.id(name),
            plant.name(name),
            LocalizedText.english(name),
            LocalizedText.NULL_VALUE,
            uint(0),
            uint(0),
            null,
            null,
            null);
    plant.getNodeManager().addNode(node);
    node.addReference(
        new Reference(node.getNodeId(), NodeIds.HasTypeDefinition, type.expanded(), true));
    return node;
  }
}
