//! Runs the fake of IBM Cloud until it is ended: `ibmcloud-fake PORT MOTO_URL`.

use testkit::ibmcloud::Fake;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let port = arguments.next().ok_or("usage: ibmcloud-fake PORT MOTO_URL")?.parse()?;
    let fake = Fake::start_on(port, arguments.next());
    for (name, value) in fake.env() {
        println!("export {name}={value}");
    }
    println!("# listening");
    loop {
        std::thread::park();
    }
}
