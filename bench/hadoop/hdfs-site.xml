<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property>
    <name>dfs.replication</name>
    <value>3</value>
  </property>
  <!-- With so few nodes, any that is in use looks overloaded beside the others. -->
  <property>
    <name>dfs.namenode.redundancy.considerLoad</name>
    <value>false</value>
  </property>
  <property>
    <name>dfs.datanode.scan.period.hours</name>
    <value>-1</value>
  </property>
</configuration>
