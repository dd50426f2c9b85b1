// The system around the core. The RAMs' cells, the UART's registers and the peripheral are outside
// it, in the simulation (soc.cpp), which can then load an image at once, move whole bytes, and
// take any peripheral with no new Verilog.
package pqrvbench

import spinal.core._
import spinal.lib._
import spinal.lib.bus.amba3.apb._
import spinal.lib.bus.misc.SizeMapping
import spinal.lib.bus.simple._

/** The pins of a synchronous single-port RAM: `readData` follows `enable` by one cycle. */
case class RamPins() extends Bundle with IMasterSlave {
  val enable = Bool()
  val writeMask = Bits(4 bits)
  val address = UInt(32 bits)
  val writeData = Bits(32 bits)
  val readData = Bits(32 bits)

  override def asMaster(): Unit = {
    out(enable, writeMask, address, writeData)
    in(readData)
  }
}

/** Takes a command in every cycle, and answers a read two cycles later. */
class RamPort(pins: RamPins) extends Area {
  val bus = PipelinedMemoryBus(32, 32)
  bus.cmd.ready := True
  pins.enable := bus.cmd.valid
  pins.writeMask := bus.cmd.mask.andMask(bus.cmd.write)
  pins.address := bus.cmd.address
  pins.writeData := bus.cmd.data
  bus.rsp.valid := Delay(bus.cmd.valid && !bus.cmd.write, 2, init = False)
  bus.rsp.data := RegNext(pins.readData)
}

class Soc extends Component {
  val apbConfig = Apb3Config(addressWidth = 20, dataWidth = 32, useSlaveError = false)
  val io = new Bundle {
    val ramA, ramB, socket = master(RamPins())
    val apb = master(Apb3(apbConfig))
    val retired = master(Flow(Retired()))
  }
  noIoPrefix()

  /** Cuts every path of the command, at the cost of one cycle. */
  def registered(port: PipelinedMemoryBus): PipelinedMemoryBus = {
    val bus = PipelinedMemoryBus(port.config)
    bus.cmd << port.cmd.s2mPipe().m2sPipe()
    port.rsp << bus.rsp
    bus
  }

  val core = new Core(resetAddress = 0x80000000L)
  io.retired << core.retirement.retired
  val fetchBus = registered(core.fetch.iBus.toPipelinedMemoryBus())
  val dataBus = registered(core.data.dBus.toPipelinedMemoryBus())

  val blockA = new RamPort(io.ramA)
  val blockB = new RamPort(io.ramB)
  val peripheral = new RamPort(io.socket)
  val bridge = PipelinedMemoryBusToApbBridge(apbConfig, true, PipelinedMemoryBusConfig(32, 32))
  io.apb <> bridge.io.apb

  // Earlier masters go first. DMA is no master: it gets the cycles in which a RAM's pins are idle.
  val interconnect = PipelinedMemoryBusInterconnect()
  interconnect.perfConfig()
  interconnect.addSlaves(
    blockA.bus -> SizeMapping(0x80000000L, 256 KiB),
    blockB.bus -> SizeMapping(0x80040000L, 128 KiB),
    peripheral.bus -> SizeMapping(0xe0000000L, 64 KiB),
    bridge.io.pipelinedMemoryBus -> SizeMapping(0xf0000000L, 1 MiB)
  )
  val rams = List(blockA.bus, blockB.bus)
  interconnect.addMasters(
    dataBus -> (rams :+ peripheral.bus :+ bridge.io.pipelinedMemoryBus),
    fetchBus -> rams
  )
}

/** Writes Soc.v into the folder that is its argument. */
object Generate extends App {
  SpinalConfig(targetDirectory = args(0)).generateVerilog(new Soc)
}
