package dev.sluice.conformance.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.StringWriter;
import java.sql.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.sf.jasperreports.engine.JRException;
import net.sf.jasperreports.engine.JasperCompileManager;
import net.sf.jasperreports.engine.JasperFillManager;
import net.sf.jasperreports.engine.JasperPrint;
import net.sf.jasperreports.engine.export.JRCsvExporter;
import net.sf.jasperreports.export.SimpleExporterInput;
import net.sf.jasperreports.export.SimpleWriterExporterOutput;
import org.junit.jupiter.api.Test;

class JasperReportTest extends GatewayFixture {
  private static final String REPORT =
      """
      <jasperReport name="sales" language="java" pageWidth="400" pageHeight="400" columnWidth="360">
        <parameter name="since" class="java.sql.Date"/>
        <parameter name="regions" class="java.util.List"/>
        <query language="sql">
          SELECT r.name, s.amount, s.sold FROM sales s JOIN regions r ON r.id = s.region
          WHERE s.sold > $P{since} AND $X{IN, r.name, regions} ORDER BY s.id
        </query>
        <field name="name" class="java.lang.String"/>
        <field name="amount" class="java.math.BigDecimal"/>
        <field name="sold" class="java.sql.Date"/>
        <variable name="total" class="java.math.BigDecimal" calculation="Sum">
          <expression>$F{amount}</expression>
        </variable>
        <detail>
          <band height="20">
            <element kind="textField" x="0" y="0" width="100" height="20">
              <expression>$F{name}</expression>
            </element>
            <element kind="textField" x="100" y="0" width="100" height="20" pattern="yyyy-MM-dd">
              <expression>$F{sold}</expression>
            </element>
            <element kind="textField" x="200" y="0" width="100" height="20">
              <expression>$V{total}</expression>
            </element>
          </band>
        </detail>
      </jasperReport>
      """;

  @Test
  void fillsAReportWithParametersAndARunningTotal() throws JRException {
    Map<String, Object> parameters =
        new HashMap<>(
            Map.of("since", Date.valueOf("2024-02-01"), "regions", List.of("North", "South")));
    JasperPrint filled =
        JasperFillManager.fillReport(
            JasperCompileManager.compileReport(new ByteArrayInputStream(REPORT.getBytes(UTF_8))),
            parameters,
            connection);

    StringWriter csv = new StringWriter();
    JRCsvExporter exporter = new JRCsvExporter();
    exporter.setExporterInput(new SimpleExporterInput(filled));
    exporter.setExporterOutput(new SimpleWriterExporterOutput(csv));
    exporter.exportReport();
    assertThat(csv.toString().lines())
        .containsExactly("North,2024-02-29,20.25", "South,2024-03-01,25.25");
  }
}
