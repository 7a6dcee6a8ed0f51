//! Every public function of the driver and of `cpu`, for the link check in tests/target/rom.rs.
//!
//! That check compares these lists with the crate's documentation, and names what is missing.

#![no_std]
#![no_main]

#[macro_use]
mod cover;
#[cfg(feature = "cpu")]
mod cpu;

use cmn700::capture::Watched;
use cmn700::regs::dn::por_dn_vmf_ctrl::Register as Vmf;
use cmn700::regs::{Field, Handle, ReadWriteable, Reg};
use cmn700::sam::Io;
use cmn700::{Bus, Cmn, Mmio};
use cmn700_rom::{Uart, unknown};
use core::hint::black_box;

type Driver = &'static mut Cmn<'static, Mmio>;

/// Each section, alone and inside each kind of container.
macro_rules! sections {
    ($($module:ident::$name:ident),+) => {
        type Sections = ($(Option<&'static [[cmn700::$module::$name<'static>; 2]]>),+);
        const SECTIONS: &str =
            concat!($("<covers ", stringify!($module), "::", stringify!($name), " as Config>"),+);
    };
}

sections!(
    cbusy::CBusy,
    cxl::Cxl,
    dvm::Domains,
    dvm::Dvm,
    link::Links,
    mpam::Mpam,
    registers::Registers,
    sam::AddressMap
);

#[unsafe(no_mangle)]
extern "C" fn _start() {
    black_box(SECTIONS);
    black_box::<[&mut dyn Bus; 2]>([unknown::<Mmio>(), unknown::<Watched<&mut Mmio, 16>>()]);
    unknown::<Handle<Mmio, Vmf>>().modify(*unknown());
    driver();
    #[cfg(feature = "cpu")]
    cpu::all();
}

fn driver() {
    cover!(Homes<'static> { of(_, _) });
    cover!(AddressRange { new(_, _) end(_) contains(_, _) overlaps(_, _) intersection(_, _) });
    cover!(Cmn<'static, Mmio> {
        capacities(_, _) discover(_, _) discover_harvested(_, _, _) discover_with(_, _, _)
        mesh(_) apply(_, &Sections)
        remap(_, &Sections) verify(_, &Sections) set_timeout(_, _) register(_, _, Reg<Vmf>) bus(_)
        into_bus(_) running(_, _) suspend(_, _) resume(_, _, _) audit(_, _) sees_secure_registers(_)
        dump(_, &mut Uart, _) cbusy(_, _) domain(_, _) filter(_, _) add_filter(_, _)
        remove_filter(_, _) widen_filter(_, _) narrow_filter(_, _) dvm(_) poll_link_up(_, _, _)
        poll_link_down(_, _, _) link_down(_, _, _) mpam_features(_, _) set_monitor(_, _, _)
        monitor(_, _) occupancy(_, _) set_partition(_, _) partition(_, _, _) take_mpam_error(_, _)
        mpam(_) enter_coherency(_, _) leave_coherency(_, _) flush(_, _, _) discard(_, _)
        set_power(_, _) power(_) set_error_reporting(_, _, _) take_error(_, _)
        external_powered_up(_, _) external_powering_down(_, _) add_io(_, _) resize_io(_, _, _)
        remap_io(_, _) remove_io(_, _) io_ranges(_, fn(Io))
    });
    cover!(Error { with_names(_) });
    cover!(Step { is_meeting(_) });
    cover!(Timeout { polls(_) clock(_, _) });
    cover!(audit::Problem { severity(_) effect(_) fix(_) });
    cover!(bus::Mmio { new(_, _) with_system_address(_, _) });
    cover!(capture::Trail<16> { new() watch(_, Mmio) accesses(_) });
    cover!(decode::Flow { of(_) });
    cover!(decode::GatewaySam<'static> { new(_, _) regions(_) link(_, _) agent_id(_, _) });
    cover!(decode::HomeSam<'static> {
        new(_, _) subregions(_) striped_regions(_) cxl_regions(_) default_region(_) snoop_target(_, _)
    });
    cover!(decode::RnSam<'static> {
        new(_) flow(_) default_target(_) compare_mask(_) hash_mask(_) gic(_) regions(_) groups(_)
        entries(_, _) members(_, _) port_group(_, _) gateways(_, _)
    });
    cover!(decode::Spread { over(_) is_sound(_) is_stand_in(_) pick(_, _) home(_, _, _) });
    cover!(decode::CxlRegion { gateways(_) interleave(_) pick(_, _) });
    cover!(cxl::Cxl<'static> { new(_) });
    cover!(cxl::CxlRange<'static> { new(_, _, _) });
    cover!(decode::Striping { nodes(_) is_stand_in(_) pick(_, _) });
    cover!(decode::TargetType { fits(_, _) });
    cover!(dvm::Area { rectangle(_, _, _) iter(_) contains(_, _) members(_, _) });
    cover!(dvm::Domain { nearest(_) });
    cover!(dvm::Filter { new(_, _) });
    cover!(dvm::Targets {
        rnf(_, _) rnd(_, _) gateways(_, _) all(_) is_empty(_) iter(_) contains(_, _, _) union(_, _)
        without(_, _) intersection(_, _)
    });
    cover!(link::Gateway { new(_, _, _) });
    cover!(mesh::NodeKind { from_type(_) block(_) is_home(_) name(_) });
    cover!(mesh::Geometry {
        new(_, _) width(_) height(_) coordinate_bits(_) xp_id(_, _, _) coordinates(_, _)
    });
    cover!(mesh::Mesh<'static> {
        as_harvested(_, _) geometry(_) revision(_) nodes(_) built(_, _)
        built_homes(_) all(_, _) homes(_) root(_) find(_, _, _) find_logical(_, _, _) home(_, _)
        crosspoint(_, _) locate(_, _)
    });
    cover!(mesh::Node {
        id(_) name(_) logical_id(_) kind(_) is_harvested(_) port_type(_) ports(_) offset(_)
    });
    cover!(mesh::Unread {
        harvested(_, [u32; 3]) external(_, _) id(_) is_harvested(_) offsets(_)
    });
    cover!(mesh::PortType { name(_) rnf_chi_issue(_) });
    cover!(mpam::ErrorCode { number(_) from_number(_) });
    cover!(mpam::Space { pages(_, _) });
    cover!(mpam::Features { partids(_) });
    cover!(mpam::Partition { new(_) limits(_, _) });
    cover!(plan::Plan<'static> {
        new(_) variant(_, _) with_timeout(_, _) with_dram_size(_, _) nodes(_) run(_, &mut Mmio, _)
        verify(_, &mut Mmio, _)
    });
    cover!(pmu::Unit { is_in(_, _) nodes(_, _) });
    cover!(pmu::Counter { event(_) });
    cover!(pmu::Event {
        numbered(_, _) flits(_, _) flit_stalls(_, _) from_name(_) named() unit(_) number(_)
        exists_in(_, _)
    });
    cover!(pmu::Pmu {
        claim(Driver) release(_, Driver) add(_, Driver, _) add_at(_, Driver, _, _)
        read(_, Driver, _) remove(_, Driver, _) cycles(_, Driver) handle_overflow(_, Driver)
    });
    cover!(ras::Cause { code(_) });
    cover!(ras::Space { pages(_, _) });
    cover!(registers::Assignment<'static> { new(_, _) in_nodes(_, _) in_kind(_, _) });
    cover!(regs::Control { named(_, _, _) within(_, _) owner(_) to_words(_) from_words(_) });
    cover!(regs::Revision { from_number(_) });
    cover!(regs::Blocks { contains(_, _) });
    cover!(regs::FieldDef { stem(_) max(_) positions(_) mask(_) });
    cover!(regs::Instance { offset(_) is_secure(_) opened_by(_) fields(_) is_free(_, _) defined_bits(_) });
    cover!(regs::Place { offset(_, _) });
    cover!(regs::Reg<Vmf> { offset(_) exists_in(_, _) reset_value(_, _) });
    cover!(regs::RegArray<Vmf> { at(_, _) len(_, _) });
    cover!(regs::RegisterDef { count(_, _) reset_value(_, _) is_status(_) lanes(_) blocks(_) });
    cover!(regs::Revisions { contains(_, _) });
    cover!(sam::Dram<'static> { new(_, _) });
    cover!(sam::Io { new(_, _, _) });
    cover!(sam::Stripe<'static> { new(_) });
    cover!(sam::Subregion { new(_, _, _) });
    cover!(sam::Target { new(_) });
    cover!(mod mesh { device_bits(_) });
    cover!(mod regs { instances(_) instances_in(_, _) lane(Field<Vmf>, _) });
}
