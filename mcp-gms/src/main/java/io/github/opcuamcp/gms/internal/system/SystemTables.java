package io.github.opcuamcp.gms.internal.system;

import static io.github.opcuamcp.gms.internal.Gms.MODEL;

import io.github.opcuamcp.core.internal.space.model.Member;
import io.github.opcuamcp.core.internal.space.model.Member.Aspect;
import io.github.opcuamcp.gms.internal.Gms;
import java.util.stream.Stream;

/** The sections System, Calibration and Capabilities, and the variables that are worth watching. */
public final class SystemTables {
  private static final String IDENTIFICATION = "D:Identification*";
  private static final String LOADING = "T:Monitoring*/G:LoadingMonitoring";
  private static final String TOOL_MONITORING = "T:Monitoring*/G:ToolMonitoring";
  private static final String PROGNOSES = "T:Notification*/Prognoses";
  private static final String CALIBRATION_PROGNOSIS = PROGNOSES + "/<G1019>";
  private static final String RESULTS = Gms.RESULT_MANAGEMENT + "*/";

  private static final Member MONITORING =
      MODEL.samples(
          """
      T:Monitoring*/MachineTool*/OperationMode*#MachineOperationMode,
      Monitoring*/MachineTool*/FeedOverride, Monitoring*/MachineTool*/IsWarmUp,
      activeProgramName=Production*/ActiveProgram*/Name*,
      activeProgramState=Production*/ActiveProgram*/State*/0:CurrentState*""");
  private static final Member LOAD =
      MODEL.variables("G:LoadStatus*#EnumStrings, IsInLoadingPosition");
  private static final Member CALIBRATION_FIELDS =
      MODEL.variables(
          """
      T:PredictedTime*, G:Calibrated*, DateOfCalibration*, CalibrationInterval,
      CalibrationPreptime, CalibrationCertificate""");

  static final Member SYSTEM =
      MODEL.all(
          MODEL.nodeId(),
          MODEL.group("monitoring", MONITORING),
          MODEL.nodeId("identificationNodeId", IDENTIFICATION),
          MODEL.group(
              "identification",
              MODEL.variables(
                  IDENTIFICATION,
                  "D:Manufacturer*, SerialNumber*, ProductInstanceUri*, G:SubDeviceClass, Workspace")),
          MODEL.child("loading", LOADING, MODEL.nodeId(), LOAD),
          MODEL.child(
              "toolMonitoring", TOOL_MONITORING, MODEL.nodeId(), MODEL.variables("G:ActiveTool")));

  static final Member CALIBRATION =
      MODEL.all(
          MODEL.at(PROGNOSES + "/<T3|G1019>", MODEL.tally("prognoses", 1)),
          MODEL.present("present", CALIBRATION_PROGNOSIS),
          MODEL.child(
              "calibration",
              CALIBRATION_PROGNOSIS,
              MODEL.nodeId(),
              MODEL.fact("typeDefinitionId", "", Aspect.TYPE),
              MODEL.group("fields", CALIBRATION_FIELDS)));

  static final Member CAPABILITIES =
      MODEL.all(
          MODEL.nodeId(),
          MODEL.present("workspace", IDENTIFICATION + "/G:Workspace"),
          MODEL.present("subDeviceClass", IDENTIFICATION + "/G:SubDeviceClass"),
          MODEL.present("loading", LOADING),
          MODEL.present("activeToolMonitoring", TOOL_MONITORING + "/ActiveTool"),
          MODEL.present("sensorInventory", EquipmentTable.TOOLS),
          MODEL.present("accessories", EquipmentTable.ACCESSORIES),
          MODEL.present("additionalSensors", EquipmentTable.ADDITIONAL_SENSORS),
          MODEL.present("calibration", CALIBRATION_PROGNOSIS),
          MODEL.present("retainedProductionPlan", ProductionTable.PLAN),
          MODEL.present("inheritedProductionStatistics", ProductionTable.PART_COUNTER),
          MODEL.present("resultManagement", RESULTS),
          MODEL.present("publishedResults", RESULTS + "R:Results"),
          MODEL.present("corrections", RESULTS + "G:CorrectionsFolder"),
          MODEL.present("resultFileTransfer", RESULTS + "R:ResultTransfer"),
          MODEL.fact("sensorCount", EquipmentTable.EACH_SENSOR, Aspect.COUNT),
          MODEL.fact("accessoryCount", EquipmentTable.EACH_ACCESSORY, Aspect.COUNT),
          MODEL.fact("additionalSensorCount", EquipmentTable.EACH_ADDITIONAL_SENSOR, Aspect.COUNT),
          MODEL.fact("jobCount", ProductionTable.EACH_JOB, Aspect.COUNT),
          MODEL.group(
              "resultMethods",
              Stream.of(
                      "GetLatestResult",
                      "GetResultById",
                      "GetResultIdListFiltered",
                      "AcknowledgeResults")
                  .map(name -> MODEL.present(name, RESULTS + "R:" + name))
                  .toArray(Member[]::new)),
          MODEL.constant("methodAuthorizationVerified", false),
          ProductionTable.BOUNDARY);

  private static final Member QUALIFICATION =
      MODEL.samples(
          "G:Class#EnumStrings, IsQualifiedStatus#ToolIsQualifiedStatus, T:ToolLife/G:Qualified");

  /** The variables of an observation of kind Data. Only which they are counts, not the keys. */
  public static final Member WATCHED =
      MODEL.all(
          MONITORING,
          MODEL.at(LOADING, LOAD),
          MODEL.at(TOOL_MONITORING, MODEL.samples("G:ActiveTool")),
          MODEL.at(IDENTIFICATION, MODEL.samples("G:SubDeviceClass, Workspace")),
          MODEL.at(CALIBRATION_PROGNOSIS, CALIBRATION_FIELDS),
          MODEL.at(
              EquipmentTable.EACH_SENSOR,
              QUALIFICATION,
              MODEL.at(EquipmentTable.MEMBER_SENSOR, QUALIFICATION)),
          MODEL.at(EquipmentTable.EACH_ADDITIONAL_SENSOR, MODEL.samples("value=")),
          MODEL.at(
              EquipmentTable.EACH_ACCESSORY,
              MODEL.samples("G:IsIntegrated, NumberOfAxes, IsAvailable")));

  private SystemTables() {}
}
