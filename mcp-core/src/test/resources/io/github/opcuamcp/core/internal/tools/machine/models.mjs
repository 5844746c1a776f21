// A packer, a robot, a valve and a mixer, each made by node-opcua from the official NodeSets.
// It runs in the lab's folder.
import { createServer, ready, ua } from "./factory/common.mjs";

const { server, space } = await createServer({
  name: "Models",
  uri: "urn:test:models",
  nodesets: ["di", "ia", "machinery", "packML", "robotics"],
});
const own = space.getOwnNamespace();
const index = (model) => space.getNamespaceIndex(`http://opcfoundation.org/UA/${model}/`);
const type = (model, name) => space.findObjectType(name, index(model));
const at = (root, path) => path.split(".").reduce((node, name) => node.getChildByName(name), root);
const folder = (model, id) => space.findNode(`ns=${index(model)};i=${id}`);
const put = (root, values) => {
  for (const [path, value] of Object.entries(values)) {
    const node = at(root, path);
    node.setValueFromSource({ dataType: space.findCorrespondingBasicDataType(node.dataType), value });
  }
};
// The text is in another language, so only the Id can name the state.
const enter = (machine, model, typeName, state) =>
  put(machine, {
    CurrentState: { locale: "de", text: "Irgendein Text" },
    "CurrentState.Id": at(type(model, typeName), state).nodeId,
  });
const packMl = (name, fields) => space.constructExtensionObject(space.findDataType(name, index("PackML")), fields);

const packer = type("PackML", "PackMLBaseObjectType").instantiate({
  organizedBy: folder("PackML", 72),
  browseName: "Packer",
  optionals: ["TagID", "Admin.ProdProcessedCount", "Admin.StopReason", "Admin.MachDesignSpeed"],
});
enter(at(packer, "BaseStateMachine"), "PackML", "PackMLBaseStateMachineType", "Cleared");
enter(at(packer, "BaseStateMachine.MachineState"), "PackML", "PackMLMachineStateMachineType", "Running");
enter(at(packer, "BaseStateMachine.MachineState.ExecuteState"), "PackML", "PackMLExecuteStateMachineType", "Suspended");
put(packer, {
  TagID: "PK-3",
  "Status.UnitModeCurrent": 1,
  "Status.CurMachSpeed": 0,
  "Status.MachSpeed": 120,
  "Status.EquipmentStarved": true,
  "Admin.StopReason": packMl("PackMLAlarmDataType", { ID: 41, message: "No cartons" }),
});
at(packer, "Admin.ProdProcessedCount").setValueFromSource({
  dataType: ua.DataType.ExtensionObject,
  arrayType: ua.VariantArrayType.Array,
  value: [packMl("PackMLCountDataType", { ID: 1, name: "Cartons", count: 812, accCount: 90210 })],
});

const robot = type("Robotics", "MotionDeviceSystemType").instantiate({ organizedBy: folder("DI", 5001), browseName: "Robot" });
const part = (parent, typeName, browseName, optionals) =>
  type("Robotics", typeName).instantiate({ componentOf: parent, browseName, optionals });
put(part(at(robot, "MotionDevices"), "MotionDeviceType", "Arm"), {
  Manufacturer: "Example Robots",
  SerialNumber: "A-6",
  "ParameterSet.SpeedOverride": 75,
});
const controller = part(at(robot, "Controllers"), "ControllerType", "Cabinet", ["SystemOperation"]);
put(controller, { SerialNumber: "C-1" });
enter(at(controller, "SystemOperation.SystemOperationStateMachine"), "Robotics", "SystemOperationStateMachineType", "Executing");
put(part(at(controller, "TaskControls"), "TaskControlType", "Main"), {
  "ParameterSet.TaskProgramName": "Weld",
  "ParameterSet.TaskProgramLoaded": true,
});
put(part(at(robot, "SafetyStates"), "SafetyStateType", "Cell"), {
  "ParameterSet.OperationalMode": 4,
  "ParameterSet.EmergencyStop": false,
  "ParameterSet.ProtectiveStop": true,
});

const valveType = own.addObjectType({ browseName: "ValveType", subtypeOf: type("DI", "DeviceType") });
put(valveType.instantiate({ componentOf: folder("DI", 5001), browseName: "Valve", optionals: ["DeviceHealth"] }), {
  Manufacturer: "Example Valves",
  SerialNumber: "V-9",
  DeviceHealth: 4,
});

const mixer = own.addObject({ organizedBy: folder("Machinery", 1001), browseName: "Mixer" });
const blocks = own.addObject({ componentOf: mixer, typeDefinition: "FolderType", browseName: { name: "MachineryBuildingBlocks", namespaceIndex: index("Machinery") } });
const addIn = (parent, typeName, model, name) => {
  const made = type("Machinery", typeName).instantiate({ browseName: { name, namespaceIndex: index(model) } });
  parent.addReference({ referenceType: "HasAddIn", nodeId: made.nodeId });
  return made;
};
put(addIn(mixer, "MachineIdentificationType", "DI", "Identification"), { SerialNumber: "M-2" });
enter(addIn(blocks, "MachineryItemState_StateMachineType", "Machinery", "MachineryItemState"),
  "Machinery", "MachineryItemState_StateMachineType", "OutOfService");
enter(addIn(blocks, "MachineryOperationModeStateMachineType", "Machinery", "MachineryOperationMode"),
  "Machinery", "MachineryOperationModeStateMachineType", "Maintenance");

space.installAlarmsAndConditionsService();
mixer.setEventNotifier(1);
space.rootFolder.objects.server.addReference({ referenceType: "HasNotifier", nodeId: mixer.nodeId });
const heat = own.addVariable({ componentOf: mixer, eventSourceOf: mixer, browseName: "Heat", dataType: "Double" });
const alarm = own.instantiateAlarmCondition("AlarmConditionType", {
  browseName: "TooHot",
  componentOf: mixer,
  conditionSource: heat,
  inputNode: heat,
  maxTimeShelved: 600_000,
  optionals: ["ShelvingState", "ConfirmedState", "Confirm"],
});
alarm.shelvingState.setState("Unshelved");
alarm.activateAlarm();
alarm.raiseNewCondition({ message: "Too hot", severity: 700, quality: ua.StatusCodes.Good, retain: true });

await ready(server);
