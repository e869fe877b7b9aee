<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.candor</groupId>
    <artifactId>candor</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>candor-kubernetes</artifactId>
  <description>Nodes and attempts that are Kubernetes nodes and pods.</description>

  <properties>
    <fabric8.version>8.0.0</fabric8.version>
    <!-- Tests on a real kubelet take minutes, so the profile "faults" runs them apart. -->
    <groups>!kubelet</groups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.candor</groupId>
      <artifactId>candor-server</artifactId>
    </dependency>
    <dependency>
      <!-- For kubeconfigs, credentials and TLS, which need few of its models. -->
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-client-api</artifactId>
      <version>${fabric8.version}</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-model-core</artifactId>
      <version>${fabric8.version}</version>
    </dependency>
    <dependency>
      <groupId>tools.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-yaml</artifactId>
      <version>3.3.0</version>
    </dependency>
    <dependency>
      <groupId>org.apache.httpcomponents.client5</groupId>
      <artifactId>httpclient5</artifactId>
      <version>5.7</version>
    </dependency>
    <dependency>
      <groupId>dev.candor</groupId>
      <artifactId>candor-client</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.candor</groupId>
      <artifactId>candor-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>faults</id>
      <properties>
        <skipTests>false</skipTests>
        <groups>kubelet</groups>
      </properties>
    </profile>
  </profiles>
</project>
