package io.github.opcuamcp.gms.internal.system;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.github.opcuamcp.core.tool.Doc;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The sections' replies. What the free-form members hold is in the tables of this package. */
sealed interface Report {
  record Overview(
      @Nullable String nodeId,
      ObjectNode monitoring,
      @Nullable String identificationNodeId,
      ObjectNode identification,
      @Nullable ObjectNode loading,
      @Nullable ObjectNode toolMonitoring,
      @Doc("Where the machine departs from the standard.") List<String> warnings)
      implements Report {}

  record Values(
      @Doc("With brief: the section's values. What is absent has no key.") ObjectNode values,
      List<String> warnings)
      implements Report {}

  record Equipment(
      @Nullable String nodeId,
      @Nullable String toolsNodeId,
      @Nullable ObjectNode nodeVersion,
      List<ObjectNode> sensors,
      List<ObjectNode> accessories,
      List<ObjectNode> additionalSensors,
      boolean accessoriesPresent,
      boolean additionalSensorsPresent,
      List<String> warnings)
      implements Report {}

  record Calibration(boolean present, @Nullable ObjectNode calibration, List<String> warnings)
      implements Report {}

  record Production(
      @Nullable String nodeId,
      @Nullable String productionPlanId,
      @Nullable ObjectNode nodeVersion,
      @Nullable ObjectNode activeProgram,
      @Nullable ObjectNode partsProducedInLifetime,
      boolean completeGmsProductionFacetClaimed,
      String limitation,
      List<ObjectNode> jobs,
      List<String> warnings)
      implements Report {}

  record Capabilities(
      @Nullable String nodeId,
      boolean workspace,
      boolean subDeviceClass,
      boolean loading,
      boolean activeToolMonitoring,
      boolean sensorInventory,
      boolean accessories,
      boolean additionalSensors,
      boolean calibration,
      boolean retainedProductionPlan,
      boolean inheritedProductionStatistics,
      boolean resultManagement,
      boolean publishedResults,
      boolean corrections,
      boolean resultFileTransfer,
      int sensorCount,
      int accessoryCount,
      int additionalSensorCount,
      int jobCount,
      @Doc("The methods of ResultManagement that exist.") Map<String, Boolean> resultMethods,
      boolean methodAuthorizationVerified,
      boolean completeGmsProductionFacetClaimed,
      String limitation,
      List<String> warnings)
      implements Report {}
}
