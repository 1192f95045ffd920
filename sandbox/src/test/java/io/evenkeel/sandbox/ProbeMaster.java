package io.evenkeel.sandbox;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** The least that an ApplicationMaster can be: it succeeds once a given file is in HDFS. */
public final class ProbeMaster {
  private ProbeMaster() {}

  public static void main(String[] arguments) throws Exception {
    Configuration conf = new YarnConfiguration();
    try (AMRMClient<AMRMClient.ContainerRequest> resourceManager = AMRMClient.createAMRMClient()) {
      resourceManager.init(conf);
      resourceManager.start();
      System.out.println("The probe is running");
      resourceManager.registerApplicationMaster(System.getenv("NM_HOST"), -1, "");
      while (!FileSystem.get(conf).exists(new Path(arguments[0]))) {
        Thread.sleep(50);
      }
      resourceManager.unregisterApplicationMaster(FinalApplicationStatus.SUCCEEDED, "", "");
    }
  }
}
