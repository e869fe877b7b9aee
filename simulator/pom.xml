<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.candor</groupId>
    <artifactId>candor</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>candor-simulator</artifactId>
  <description>The scheduler on a virtual clock.</description>

  <properties>
    <forks>2</forks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.candor</groupId>
      <artifactId>candor-scheduler</artifactId>
    </dependency>
  </dependencies>
</project>
